package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.SearchPlan;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How much of a launch its evidence may show. This is the one place that keeps a submitter's patch private. */
public enum Disclosure {
    FULL,
    /** The evidence is published, and what a patched engine prints or starts could give the patch away. */
    PUBLIC,

    /** The same, with what the gates on switches and settings need, and with no file's name in a failure. */
    PUBLIC_WITH_FINDINGS;

    public static Disclosure of(JobPlan plan, boolean withFindings) {
        return switch (plan) {
            case JobPlan.CampaignRound _ -> withFindings ? PUBLIC_WITH_FINDINGS : PUBLIC;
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
                this == PUBLIC
                        ? launch.checks()
                        : Stream.concat(launch.checks().stream(), FoundSwitches.in(launch).stream())
                                .toList(),
                launch.scoringMethod(),
                launch.scores(),
                failure == null
                        ? null
                        : new Failure(
                                failure.kind(),
                                this == PUBLIC ? failure.message() : withoutFileNames(failure.message()),
                                failure.prompt(),
                                null),
                launch.telemetry(),
                launch.times(),
                launch.purpose(),
                launch.observation(),
                survey == null
                        ? null
                        : new Survey(
                                survey.habits(),
                                this == PUBLIC ? new TreeMap<>() : GuardedSettings.published(survey.settings())));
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

    /** An engine's error often holds a traceback. */
    public static String withoutFileNames(String text) {
        return text.replaceAll(
                "(?<![\\w.:/-])(?:/(?!v1/)[\\w.@+-]++){2,}+|(?<![\\w./-])[\\w./-]{1,300}[.](?:py[ix]?|cuh?|[ch](?:pp|c|xx)?|rs|go|sh|so)\\b",
                Secrets.MASK);
    }
}
