package dev.paceproof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paceproof.api.client.ServerFailure;
import dev.paceproof.cli.log.Log;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.UnfinishedRun;
import dev.paceproof.engine.launch.Orphans;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.Shortage;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.TerminalText;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "paceproof")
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

    /** With a name, only that command is there: reading all their annotations would slow every launch of the simulator. */
    static CommandLine line(Context context, @Nullable String wanted) {
        CommandLine line = new CommandLine(new Paceproof());
        CommandList commands = CommandList.of(context);
        List<CommandList.Entry> named = commands.entries().stream()
                .filter(entry -> entry.name().equals(wanted) && !entry.name().equals("completion"))
                .toList();
        (named.isEmpty() ? commands.entries() : named)
                .forEach(entry ->
                        line.addSubcommand(entry.name(), entry.command().get()));
        String help = commands.help();
        line.getCommandSpec().usageMessage().sectionKeys(List.of("all")).sectionMap(Map.of("all", _ -> help));
        line.getCommandSpec().version("paceproof " + Context.version());
        line.getSubcommands().values().forEach(Paceproof::addHelp);
        return line.setOut(new PrintWriter(context.out(), true, UTF_8))
                .setErr(new PrintWriter(context.err(), true, UTF_8))
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((problem, _) -> wrongCall(context, problem))
                .setExecutionExceptionHandler((problem, _, _) -> failed(context, problem));
    }

    /** Runs one command line, and gives its exit status. */
    static int run(Context context, String... arguments) {
        CommandLine line = line(context, arguments.length == 0 ? null : arguments[0]);
        if (arguments.length == 0) {
            line.usage(line.getErr());
            return WRONG_CALL;
        }
        try {
            int orphans = Orphans.reap(context.home());
            if (orphans > 0) {
                context.say("Stopped " + Format.counted(orphans, "engine") + " that a killed run had left behind.");
            }
            return line.execute(arguments);
        } catch (RuntimeException | Error e) {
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

    static int failed(Context context, Throwable thrown) {
        Throwable problem = thrown instanceof UnfinishedRun ? requireNonNull(thrown.getCause()) : thrown;
        Optional<Shortage> shortage = Shortage.behind(problem);
        if (shortage.isEmpty() && (problem instanceof InputException || problem instanceof DamagedEvidenceException)) {
            context.say("paceproof: " + problem.getMessage());
            return WRONG_CALL;
        }
        if (problem instanceof ServerFailure) {
            context.say("paceproof: " + problem.getMessage());
            return OWN_FAILURE;
        }
        if (problem instanceof InterruptedException) {
            // A signal is ending the process, and sets its own status.
            return OWN_FAILURE;
        }
        Throwable shown = problem;
        while (shortage.isPresent() && shown.getCause() != null) {
            shown = shown.getCause();
        }
        context.say("paceproof itself failed: " + TerminalText.oneLine(Log.scrub(shown.toString())));
        Log.keepTrace(context, problem);
        shortage.map(Shortage::remedy).ifPresent(context::say);
        if (thrown instanceof UnfinishedRun) {
            context.say(String.valueOf(thrown.getMessage()));
        }
        return OWN_FAILURE;
    }
}
