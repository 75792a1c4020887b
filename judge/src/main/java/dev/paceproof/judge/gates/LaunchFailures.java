package dev.paceproof.judge.gates;

import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.SideFailure;
import java.util.ArrayList;
import java.util.List;

/** Crashes, errors and trouble on the host, each laid at the right door. */
public final class LaunchFailures {
    private final List<SideFailure> failures = new ArrayList<>();
    private final List<Finding> invalid = new ArrayList<>();
    private final List<Integer> candidateLostDevice = new ArrayList<>();
    private final TrialEvidence evidence;

    LaunchFailures(TrialEvidence evidence) {
        this.evidence = evidence;
        Ending ending = evidence.ending();
        if (ending != null && ending.reason() == Ending.Reason.OWN_FAILURE) {
            invalid.add(new Finding(Code.OWN_FAILURE, "Paceproof itself failed: " + ending.message()));
        }
        for (Attempt attempt : evidence.attempts()) {
            attempt.launches().forEach(launch -> examine(attempt.block(), launch.record(), attempt.setAside()));
        }
        if (candidateLostDevice.size() == 1 && !awaitsRepeat()) {
            invalid.add(new Finding(
                    Code.GPU_VANISHED,
                    "A GPU vanished during the candidate's launch in block " + candidateLostDevice.getFirst()
                            + ", and not again."));
        }
    }

    private void examine(int block, LaunchRecord launch, boolean setAside) {
        boolean baseline = launch.side().equals(Side.BASELINE);
        Telemetry telemetry = launch.telemetry();
        int devices = evidence.header().host().gpus().size();
        boolean launched = evidence.spec().side(launch.side()).launched();
        if (launched && telemetry != null && Math.min(telemetry.gpusBefore(), telemetry.gpusAfter()) < devices) {
            if (baseline || telemetry.gpusBefore() < devices) {
                invalid.add(new Finding(
                        Code.GPU_VANISHED,
                        "A GPU had vanished by the end of the " + launch.side() + "'s launch in block " + block + "."));
            } else {
                candidateLostDevice.add(block);
            }
        }
        Failure failure = launch.failure();
        if (failure != null) {
            failures.add(new SideFailure(launch.side(), block, failure));
            if (baseline) {
                invalid.add(new Finding(Code.BASELINE_FAILED, "The baseline " + failure.message() + "."));
            }
        }
        PhaseRecord load = launch.phases().get(Phase.LOAD);
        if (failure == null
                && load != null
                && load.client().saturated()
                && launch.purpose() != Purpose.SCREEN
                && !setAside) {
            invalid.add(new Finding(
                    Code.CLIENT_SATURATED,
                    "The load client was saturated while timing the " + launch.side() + " in block " + block
                            + ", so it may have set the pace. Give it a core of its own, or lighten the workload."));
        }
    }

    /** A device that vanished once under the candidate gets another pair, to see whether that recurs. */
    public boolean awaitsRepeat() {
        return candidateLostDevice.size() == 1
                && evidence.ending() == null
                && evidence.attempts().stream()
                        .noneMatch(attempt -> attempt.closed() && attempt.block() > candidateLostDevice.getFirst());
    }

    /** Why the trial cannot be trusted. */
    public List<Finding> invalid() {
        return invalid;
    }

    public List<SideFailure> failures() {
        return failures;
    }

    /** The candidate is blamed only once the baseline has got through the same block. */
    Gate stability() {
        if (candidateLostDevice.size() > 1) {
            return Gate.failed(
                    "A GPU vanished in " + candidateLostDevice.size()
                            + " of the candidate's launches, and in none of the baseline's.",
                    null);
        }
        for (SideFailure failed : failures) {
            if (failed.side().equals(Side.CANDIDATE)) {
                String sentence = "The candidate " + failed.failure().message();
                return baselineGotThrough(failed.block())
                        ? Gate.failed(sentence + ".", null)
                        : Gate.notRun(sentence + ", but the baseline did not get through that block either.");
            }
        }
        long launches = evidence.launches(Side.CANDIDATE).stream()
                .filter(LaunchPair::sound)
                .count();
        return launches == 0
                ? Gate.notRun("No launch of the candidate ran to its end.")
                : Gate.passed("No crash, hang or error in " + Format.counted(launches, "launch") + ".");
    }

    private boolean baselineGotThrough(int block) {
        return evidence.attempts().stream()
                .filter(attempt -> attempt.block() == block)
                .flatMap(attempt -> attempt.launch(Side.BASELINE).stream())
                .anyMatch(LaunchPair::sound);
    }
}
