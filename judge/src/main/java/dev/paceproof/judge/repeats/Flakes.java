package dev.paceproof.judge.repeats;

import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.Continuation;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.verdict.SideFailure;

/** Decides which failures are tried again. One that is not stays in its block, where it is its side's fault. */
public final class Flakes {
    /** A side's failure of one kind with this number in a trial is its fault. */
    public static final int FAULT_AT = 3;

    /** What follows a launch. */
    public enum Remedy {
        NONE,
        /** The same side is started again, and the rest of its block stands. */
        START_AGAIN,
        /** Every side is launched again, on fresh prompts. */
        REPEAT_BLOCK
    }

    private Flakes() {}

    /** Whether such a failure can be a flake at all. A candidate's under load never is. */
    public static boolean mayRepeat(RuleSet rules, TrialSpec spec, String side, Failure failure) {
        return rules.asks(Procedure.REPEATS_AFTER_FAILURES) && (isStart(failure) || isReference(spec, side));
    }

    /** The evidence ends with the open attempt, which does not hold this launch yet. */
    public static Remedy after(TrialEvidence evidence, RuleSet rules, LaunchRecord launch) {
        Failure failure = launch.failure();
        if (failure == null
                || !mayRepeat(rules, evidence.spec(), launch.side(), failure)
                || earlier(evidence, launch.side(), failure) + 1 >= FAULT_AT
                || lostDevice(evidence, launch)) {
            return Remedy.NONE;
        }
        if (isStart(failure)) {
            // A URL that has never answered is most likely wrong, and each try would wait out its timeout.
            boolean mayComeUp = evidence.spec().side(launch.side()).launched()
                    || evidence.engine(launch.side()).isPresent();
            return mayComeUp ? Remedy.START_AGAIN : Remedy.NONE;
        }
        // Getting through other prompts would not show that a side which failed on these was to blame.
        return evidence.attempts().getLast().launches().stream()
                        .anyMatch(other -> other.record().failure() != null)
                ? Remedy.NONE
                : Remedy.REPEAT_BLOCK;
    }

    /** Failed starts and failures after the start are counted apart. The count begins anew once the side's fault has been put right. */
    private static long earlier(TrialEvidence evidence, String side, Failure failure) {
        int since = evidence.continuations().stream()
                .filter(each -> each.setAside().stream()
                        .anyMatch(launch -> launch.side().equals(side)))
                .mapToInt(Continuation::afterBlock)
                .max()
                .orElse(0);
        return SideFailure.flakesOf(evidence).stream()
                .filter(flake -> flake.side().equals(side)
                        && flake.block() > since
                        && isStart(flake.failure()) == isStart(failure))
                .count();
    }

    /** A vanished GPU has its own rule, which must see the launch. */
    private static boolean lostDevice(TrialEvidence evidence, LaunchRecord launch) {
        Telemetry telemetry = launch.telemetry();
        return evidence.spec().side(launch.side()).launched()
                && telemetry != null
                && Math.min(telemetry.gpusBefore(), telemetry.gpusAfter())
                        < evidence.header().host().gpus().size();
    }

    static boolean isStart(Failure failure) {
        return failure.kind() == Failure.Kind.START;
    }

    private static boolean isReference(TrialSpec spec, String side) {
        return side.equals(spec.baselineName())
                || (spec.plan() instanceof Qualification plan
                        && plan.references().contains(side));
    }
}
