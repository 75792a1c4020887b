package dev.paceproof.cli.jobs;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.KeyFlags;
import dev.paceproof.cli.options.WorkloadFlags;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobKeys;
import dev.paceproof.spec.read.JobReader;
import dev.paceproof.spec.read.RecordedRunFlags;
import dev.paceproof.trial.jobs.BudgetChange;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resume",
        description = {
            "Continues a run without repeating its finished blocks: one that was stopped, a first look, an invalid one whose cause is fixed, or an undecided one under a larger budget.",
            "The evidence holds no secrets, so a run that had some in its flags needs its side and workload flags again. They cannot change it."
        },
        footer =
                "%nIt exits as the run's own command does. See docs/continuing.md.%n%nExample:%n  paceproof resume ./evidence --max-pairs 30")
public final class ResumeCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "DIR", description = "The run's folder, or its id.")
    private Path run;

    @Option(names = "--json", description = "Print the result as JSON, and nothing else, on standard output.")
    private boolean json;

    @Mixin
    private final KeyFlags budget = new KeyFlags(RecordedRunFlags.BUDGET_KEYS);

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
        Set<String> notOfTheSpec = Stream.concat(
                        Stream.of("--json"),
                        RecordedRunFlags.BUDGET_KEYS.stream()
                                .map(key -> key.flag().orElseThrow().name()))
                .collect(Collectors.toSet());
        boolean flagged = command.commandLine().getParseResult().matchedOptions().stream()
                .anyMatch(option -> !notOfTheSpec.contains(option.longestName()));
        Settings settings = Settings.of(null);
        budget.applyTo(settings);
        RecordedRunFlags given = new RecordedRunFlags(settings);
        BudgetChange change = new BudgetChange(given.maxPairs(), given.maxTimeMs(), given.finalists());
        TrialSession session = new TrialSession(context);
        RunFolder folder = context.runs().find(run);
        return session.conclude(
                session.resume(folder, change, flagged, identity -> respecify(folder, identity), !json), json);
    }

    private TrialSpec respecify(RunFolder folder, TrialIdentity identity) {
        Job job = Job.ofKind(folder.header().kind()).orElseThrow();
        String file = identity.specFile();
        Settings settings = Settings.of(file == null ? null : Path.of(file));
        sides.applyTo(settings);
        workload.applyTo(settings);
        try {
            return new JobReader(job).read(settings, context.environment(), context.datasets());
        } catch (InputException e) {
            throw new InputException(
                    "This run had secrets, which its evidence does not keep. Give `resume` the side and workload flags that `"
                            + job.kind() + "` had. " + e.getMessage(),
                    e);
        }
    }
}
