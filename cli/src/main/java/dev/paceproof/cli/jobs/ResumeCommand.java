package dev.paceproof.cli.jobs;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.KeyFlags;
import dev.paceproof.cli.options.WorkloadFlags;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.load.workload.Planner;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobKeys;
import dev.paceproof.spec.read.JobReader;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resume",
        description = {
            "Continues a stopped comparison, ablation or qualification without repeating its finished blocks.",
            "The evidence holds no secrets, so a run that had some in its flags needs its side and workload flags again. They cannot change it."
        },
        footer = "%nExample:%n  paceproof resume ./evidence")
public final class ResumeCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "DIR", description = "The run's folder, or its id.")
    private Path run;

    @Option(names = "--json", description = "Print the result as JSON, and nothing else, on standard output.")
    private boolean json;

    @Mixin
    private final KeyFlags sides = new KeyFlags(JobKeys.SIDE_FLAGS);

    @Mixin
    private WorkloadFlags workload;

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec command;

    public ResumeCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        boolean flagged = command.commandLine().getParseResult().matchedOptions().stream()
                .anyMatch(option -> !option.longestName().equals("--json"));
        TrialSession session = new TrialSession(context);
        RunFolder folder = context.runs().find(run);
        return session.conclude(session.resume(folder, flagged, identity -> respecify(folder, identity), !json), json);
    }

    private TrialSpec respecify(RunFolder folder, TrialIdentity identity) {
        Job job = Job.ofKind(folder.header().kind()).orElseThrow();
        String file = identity.specFile();
        Settings settings = Settings.of(file == null ? null : Path.of(file));
        sides.applyTo(settings);
        workload.applyTo(settings);
        try {
            return new JobReader(job).read(settings, context.environment(), Planner::isTimedTrace);
        } catch (InputException e) {
            throw new InputException(
                    "This run had secrets, which its evidence does not keep. Give `resume` the side and workload flags that `"
                            + job.kind() + "` had. " + e.getMessage(),
                    e);
        }
    }
}
