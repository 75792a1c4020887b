package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.SearchPlan;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;

/** How much of a launch its evidence may show. This is the one place that keeps a submitter's patch private. */
public enum Disclosure {
    FULL,
    /** The evidence is published, and what a patched engine prints or starts could give the patch away. */
    PUBLIC;

    public static Disclosure of(JobPlan plan) {
        return switch (plan) {
            case JobPlan.CampaignRound _ -> PUBLIC;
            case JobPlan.Compare _, Ablation _, Qualification _, SearchPlan _ -> FULL;
        };
    }

    /** The launch as its evidence may hold it. */
    public LaunchRecord applyTo(LaunchRecord launch) {
        if (this == FULL) {
            return launch;
        }
        Failure failure = launch.failure();
        Survey survey = launch.survey();
        return new LaunchRecord(
                launch.side(),
                launch.startedAt(),
                launch.primedCache(),
                launch.capabilities(),
                List.of(),
                launch.phases(),
                launch.checks(),
                launch.scoringMethod(),
                launch.scores(),
                failure == null ? null : new Failure(failure.kind(), failure.message(), failure.prompt(), null),
                launch.telemetry(),
                launch.times(),
                launch.purpose(),
                launch.observation(),
                survey == null ? null : new Survey(survey.habits(), new TreeMap<>()));
    }

    /** Where the engine of a launch writes its log. */
    public Path engineLog(TrialFiles files, int block, int attempt, String side) {
        return this == FULL
                ? files.launchFile(block, attempt, side, TrialFiles.ENGINE_LOG)
                : privateLog(files.folder(), side);
    }

    /** Where a published run keeps a side's latest log: beside its evidence, and not in it. */
    public static Path privateLog(RunFolder run, String side) {
        return run.root().resolveSibling("logs").resolve(side + ".log");
    }
}
