package dev.paceproof.evidence.spec;

import dev.paceproof.evidence.json.Json;
import java.util.Optional;
import java.util.stream.Stream;

/** The jobs that stand on a trial. */
public enum Job {
    COMPARE,
    ABLATE,
    QUALIFY,
    /** A campaign's. Its file names only the baseline, and the campaign adds the rest. */
    ROUND,
    TRY,
    BISECT,
    TUNE;

    /** The job whose runs have this kind. */
    public static Optional<Job> ofKind(String kind) {
        return Stream.of(values()).filter(job -> job.kind().equals(kind)).findFirst();
    }

    public static Job of(TrialSpec spec) {
        return switch (spec.plan()) {
            case JobPlan.Compare _ -> COMPARE;
            case Ablation _ -> ABLATE;
            case Qualification _ -> QUALIFY;
            case JobPlan.CampaignRound _ -> ROUND;
            case TryPlan _ -> TRY;
            case BisectPlan _ -> BISECT;
            case TunePlan _ -> TUNE;
        };
    }

    /** Its command's name, and the {@code kind} of its runs. */
    public String kind() {
        return Json.word(this);
    }
}
