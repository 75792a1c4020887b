package dev.paceproof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.cli.bench.BenchCommand;
import dev.paceproof.cli.bench.BenchKind;
import dev.paceproof.cli.bench.VllmCommand;
import dev.paceproof.cli.calibrate.CalibrateCommand;
import dev.paceproof.cli.check.CheckCommand;
import dev.paceproof.cli.check.CheckKind;
import dev.paceproof.cli.contest.CampaignCommand;
import dev.paceproof.cli.contest.KeygenCommand;
import dev.paceproof.cli.contest.PreflightCommand;
import dev.paceproof.cli.contest.ServeCommand;
import dev.paceproof.cli.contest.SubmitCommand;
import dev.paceproof.cli.demo.DemoCommand;
import dev.paceproof.cli.hosts.FleetCommand;
import dev.paceproof.cli.hosts.MigrateCommand;
import dev.paceproof.cli.hosts.WorkerCommand;
import dev.paceproof.cli.jobs.AblateCommand;
import dev.paceproof.cli.jobs.CompareCommand;
import dev.paceproof.cli.jobs.JobKind;
import dev.paceproof.cli.jobs.QualifyCommand;
import dev.paceproof.cli.jobs.ResumeCommand;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.runs.ReportCommand;
import dev.paceproof.cli.runs.RunKinds;
import dev.paceproof.cli.runs.RunsCommand;
import dev.paceproof.cli.runs.VerifyCommand;
import dev.paceproof.cli.setup.DoctorCommand;
import dev.paceproof.cli.setup.InitCommand;
import dev.paceproof.core.evidence.DamagedEvidenceException;
import dev.paceproof.core.input.InputException;
import dev.paceproof.core.spec.Job;
import dev.paceproof.core.text.Format;
import dev.paceproof.engine.launch.Orphans;
import dev.paceproof.simulator.SimulateCommand;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "paceproof",
        description = "The referee for LLM inference optimizations: is it really faster, and is it still right?",
        footer = "%nExample:%n  paceproof demo")
final class Paceproof {
    private static final int WRONG_CALL = 2;
    private static final int OWN_FAILURE = 5;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private static Map<String, Supplier<Object>> commands(Context context) {
        RunKinds kinds = new RunKinds(List.of(
                JobKind.of(Job.COMPARE),
                JobKind.of(Job.ABLATE),
                JobKind.of(Job.QUALIFY),
                JobKind.of(Job.ROUND),
                new BenchKind(),
                new CheckKind()));
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        commands.put("demo", () -> new DemoCommand(context, kinds));
        commands.put("compare", () -> new CompareCommand(context));
        commands.put("ablate", () -> new AblateCommand(context));
        commands.put("qualify", () -> new QualifyCommand(context));
        commands.put("bench", () -> new BenchCommand(context));
        commands.put("check", () -> new CheckCommand(context));
        commands.put("vllm", () -> new VllmCommand(context));
        commands.put("report", () -> new ReportCommand(context, kinds));
        commands.put("verify", () -> new VerifyCommand(context, kinds));
        commands.put("resume", () -> new ResumeCommand(context));
        commands.put("runs", () -> new RunsCommand(context, kinds));
        commands.put("preflight", () -> new PreflightCommand(context));
        commands.put("keygen", () -> new KeygenCommand(context));
        commands.put("submit", () -> new SubmitCommand(context));
        commands.put("serve", () -> new ServeCommand(context, kinds));
        commands.put("campaign", () -> new CampaignCommand(context));
        commands.put("worker", () -> new WorkerCommand(context));
        commands.put("fleet", () -> new FleetCommand(context));
        commands.put("migrate", () -> new MigrateCommand(context));
        commands.put("init", () -> new InitCommand(context));
        commands.put("doctor", () -> new DoctorCommand(context));
        commands.put("simulate", SimulateCommand::new);
        commands.put("calibrate", () -> new CalibrateCommand(context));
        return commands;
    }

    /** Runs one command line, and gives its exit status. */
    static int run(Context context, String... arguments) {
        CommandLine line = new CommandLine(new Paceproof());
        Map<String, Supplier<Object>> commands = commands(context);
        // Reading a command's annotations takes time that every launch of the simulator would pay.
        String named = arguments.length > 0 && commands.containsKey(arguments[0]) ? arguments[0] : null;
        commands.forEach((name, command) -> {
            if (named == null || named.equals(name)) {
                line.addSubcommand(name, command.get());
            }
        });
        line.getCommandSpec().version("paceproof " + Context.version());
        line.getSubcommands().values().forEach(Paceproof::addHelp);
        line.setOut(new PrintWriter(context.out(), true, UTF_8))
                .setErr(new PrintWriter(context.err(), true, UTF_8))
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((problem, _) -> wrongCall(context, problem))
                .setExecutionExceptionHandler((problem, _, _) -> failed(context, problem));
        if (arguments.length == 0) {
            line.usage(line.getErr());
            return WRONG_CALL;
        }
        int orphans = Orphans.reap(context.home());
        if (orphans > 0) {
            context.say("Stopped " + Format.counted(orphans, "engine") + " that a killed run had left behind.");
        }
        try {
            return line.execute(arguments);
        } catch (VirtualMachineError | LinkageError | AssertionError e) {
            // Left to the JVM, this would exit 1, which scripts read as a verdict.
            return failed(context, e);
        }
    }

    private static void addHelp(CommandLine command) {
        CommandLine.Model.CommandSpec spec = command.getCommandSpec();
        spec.usageMessage().abbreviateSynopsis(true).sortOptions(false);
        if (spec.findOption("--help") == null) {
            spec.addOption(CommandLine.Model.OptionSpec.builder("-h", "--help")
                    .usageHelp(true)
                    .description("Show this help.")
                    .build());
        }
        command.getSubcommands().values().forEach(Paceproof::addHelp);
    }

    private static int wrongCall(Context context, CommandLine.ParameterException problem) {
        context.say("paceproof: " + problem.getMessage());
        CommandLine.UnmatchedArgumentException.printSuggestions(
                problem, problem.getCommandLine().getErr());
        context.say("See `" + problem.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
        return WRONG_CALL;
    }

    private static int failed(Context context, Throwable problem) {
        if (problem instanceof InputException || problem instanceof DamagedEvidenceException) {
            context.say("paceproof: " + problem.getMessage());
            return WRONG_CALL;
        }
        if (problem instanceof InterruptedException) {
            // A signal is ending the process, and sets its own status.
            return OWN_FAILURE;
        }
        context.say("paceproof itself failed: " + problem + "\nSet PACEPROOF_DEBUG=1 to see where.");
        if (context.environment().containsKey("PACEPROOF_DEBUG")) {
            problem.printStackTrace(context.err());
        }
        return OWN_FAILURE;
    }
}
