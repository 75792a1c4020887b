package dev.paceproof.cli;

import dev.paceproof.cli.bench.BenchCommand;
import dev.paceproof.cli.bench.RecordCommand;
import dev.paceproof.cli.bench.VllmCommand;
import dev.paceproof.cli.calibrate.CalibrateCommand;
import dev.paceproof.cli.check.CheckCommand;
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
import dev.paceproof.cli.jobs.BisectCommand;
import dev.paceproof.cli.jobs.CompareCommand;
import dev.paceproof.cli.jobs.QualifyCommand;
import dev.paceproof.cli.jobs.ResumeCommand;
import dev.paceproof.cli.jobs.TryCommand;
import dev.paceproof.cli.jobs.TuneCommand;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.runs.ExportCommand;
import dev.paceproof.cli.runs.HistoryCommand;
import dev.paceproof.cli.runs.RejudgeCommand;
import dev.paceproof.cli.runs.ReportCommand;
import dev.paceproof.cli.runs.RunsCommand;
import dev.paceproof.cli.runs.VerifyCommand;
import dev.paceproof.cli.setup.CompletionCommand;
import dev.paceproof.cli.setup.DoctorCommand;
import dev.paceproof.cli.setup.InitCommand;
import dev.paceproof.cli.upkeep.BackupCommand;
import dev.paceproof.cli.upkeep.PruneCommand;
import dev.paceproof.simulator.SimulateCommand;
import java.util.List;
import java.util.function.Supplier;

/** Every command, as the first page of help lists it. That page needs no picocli, whose classes no AOT cache takes. */
record CommandList(List<Group> groups) {
    record Group(String title, List<Entry> entries) {}

    record Entry(String name, String summary, Supplier<Object> command) {}

    static CommandList of(Context context) {

        return new CommandList(List.of(
                new Group(
                        "Start here",
                        List.of(
                                new Entry(
                                        "demo",
                                        "Set up a real engine and model, and run real comparisons.",
                                        () -> new DemoCommand(context)),
                                new Entry("init", "Write a starter file.", () -> new InitCommand(context)),
                                new Entry(
                                        "doctor",
                                        "Say what this host can and cannot do.",
                                        () -> new DoctorCommand(context)),
                                new Entry(
                                        "completion",
                                        "Print the completion script for bash and zsh.",
                                        () -> new CompletionCommand(context)))),
                new Group(
                        "Judge a change",
                        List.of(
                                new Entry(
                                        "compare",
                                        "Compare a candidate with a baseline, and give a verdict.",
                                        () -> new CompareCommand(context)),
                                new Entry(
                                        "try",
                                        "Judge your working tree against the best so far.",
                                        () -> new TryCommand(context)),
                                new Entry(
                                        "bisect",
                                        "Find the version that made an engine slower or wrong.",
                                        () -> new BisectCommand(context)),
                                new Entry(
                                        "tune",
                                        "Search for the best flags, within a budget.",
                                        () -> new TuneCommand(context)),
                                new Entry(
                                        "ablate", "Find the best of many variants.", () -> new AblateCommand(context)),
                                new Entry(
                                        "qualify", "Qualify a build for release.", () -> new QualifyCommand(context)))),
                new Group(
                        "One server",
                        List.of(
                                new Entry("bench", "Measure its speed.", () -> new BenchCommand(context)),
                                new Entry("check", "Check its output.", () -> new CheckCommand(context)),
                                new Entry(
                                        "record",
                                        "Write your own traffic to it as a dataset.",
                                        () -> new RecordCommand(context)),
                                new Entry(
                                        "vllm",
                                        "Run bench with the flags of `vllm bench serve`.",
                                        () -> new VllmCommand(context)))),
                new Group(
                        "Past runs",
                        List.of(
                                new Entry(
                                        "report",
                                        "Write Markdown, HTML or JUnit XML.",
                                        () -> new ReportCommand(context)),
                                new Entry(
                                        "export",
                                        "Print its pairs or requests as CSV.",
                                        () -> new ExportCommand(context)),
                                new Entry(
                                        "verify",
                                        "Check the hashes, and recompute the result.",
                                        () -> new VerifyCommand(context)),
                                new Entry(
                                        "resume",
                                        "Continue one that was stopped, undecided or invalid.",
                                        () -> new ResumeCommand(context)),
                                new Entry(
                                        "rejudge",
                                        "Judge its evidence under another policy.",
                                        () -> new RejudgeCommand(context)),
                                new Entry(
                                        "history",
                                        "Show a ledger, or the runs of one name, over time.",
                                        () -> new HistoryCommand(context)),
                                new Entry("runs", "List and search them.", () -> new RunsCommand(context)),
                                new Entry(
                                        "prune",
                                        "Remove old caches, images and runs.",
                                        () -> new PruneCommand(context)))),
                new Group(
                        "Campaigns",
                        List.of(
                                new Entry(
                                        "serve",
                                        "Run the server, with its API and dashboard.",
                                        () -> new ServeCommand(context)),
                                new Entry(
                                        "campaign",
                                        "Open, manage and fetch campaigns.",
                                        () -> new CampaignCommand(context)),
                                new Entry(
                                        "keygen",
                                        "Make the key that signs your submissions.",
                                        () -> new KeygenCommand(context)),
                                new Entry(
                                        "preflight",
                                        "Run a campaign's gates on a patch, with no server.",
                                        () -> new PreflightCommand(context)),
                                new Entry("submit", "Submit a patch, and follow it.", () -> new SubmitCommand(context)),
                                new Entry(
                                        "backup",
                                        "Copy a server's state, while it runs.",
                                        () -> new BackupCommand(context)))),
                new Group(
                        "A fleet",
                        List.of(
                                new Entry(
                                        "worker", "Build and measure for a server.", () -> new WorkerCommand(context)),
                                new Entry(
                                        "fleet",
                                        "Show workers and queues; fetch or cancel a job.",
                                        () -> new FleetCommand(context)),
                                new Entry(
                                        "migrate",
                                        "Move a server to PostgreSQL, S3 and a registry.",
                                        () -> new MigrateCommand(context)))),
                new Group(
                        "Test Paceproof itself",
                        List.of(
                                new Entry(
                                        "simulate",
                                        "Serve a toy model with planted speeds and faults.",
                                        SimulateCommand::new),
                                new Entry(
                                        "calibrate",
                                        "Measure how often Paceproof is wrong.",
                                        () -> new CalibrateCommand(context))))));
    }

    List<Entry> entries() {
        return groups.stream().flatMap(group -> group.entries().stream()).toList();
    }

    String help() {
        StringBuilder text = new StringBuilder("""
                Usage: paceproof [-h | --help] [-V | --version] COMMAND
                The referee for LLM inference optimizations: is it really faster, and is it still right?
                """);
        for (Group group : groups) {
            text.append('\n').append(group.title()).append(":\n");
            group.entries()
                    .forEach(entry -> text.append("  %-12s".formatted(entry.name()))
                            .append(entry.summary())
                            .append('\n'));
        }
        return text.append("""

                Each command has its own --help.

                Example:
                  paceproof demo
                """).toString();
    }
}
