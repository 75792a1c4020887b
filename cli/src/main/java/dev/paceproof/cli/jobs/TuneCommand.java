package dev.paceproof.cli.jobs;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.KeyFlags;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.TunePlan;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.read.AblationKeys;
import dev.paceproof.spec.read.JobKeys;
import dev.paceproof.spec.read.JobReader;
import dev.paceproof.spec.read.SearchKeys;
import dev.paceproof.trial.tuning.BuiltInSpace;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "tune",
        description = "Searches for the best flags within a budget, and proves the winner on fresh launches.",
        footer = {
            "%nExit status: 0 with a winner; 1 without; 2 a wrong call; 5 the baseline does not run.",
            "%nExample:",
            "  paceproof tune flags.yaml --max-launches 40"
        })
public final class TuneCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(
            paramLabel = "FILE",
            description =
                    "An ablation's file, whose factors may span any number of combinations, or be left out. See docs/tune.md.")
    private Path file;

    @Mixin
    private final KeyFlags own =
            new KeyFlags(List.of(SearchKeys.MAX_LAUNCHES, SearchKeys.SPACE, JobKeys.START_TIMEOUT));

    @Mixin
    private JobFlags flags;

    public TuneCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        Settings settings = flags.settings(Job.TUNE, file, own::applyTo);
        TrialSpec spec = flags.read(context, Job.TUNE, settings);
        Optional<Value> space = new JobReader(Job.TUNE).space(settings);
        if (spec.plan(TunePlan.class).factors().isEmpty()) {
            settings.overrideJson(
                    AblationKeys.FACTORS,
                    "the built-in flags",
                    BuiltInSpace.factorsAsJson(
                            spec.sides().getFirst(),
                            space,
                            spec.policy().fidelity() == Policy.Fidelity.LOSSY,
                            Runtime.getRuntime().availableProcessors()));
            spec = flags.read(context, Job.TUNE, settings);
        } else if (space.isPresent()) {
            throw space.get().error("has no effect beside factors. Keep one.");
        }
        return flags.start(context, spec, RuleSets.RELEASED.latest().version(), file, null, _ -> {});
    }
}
