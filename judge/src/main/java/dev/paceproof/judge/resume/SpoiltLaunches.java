package dev.paceproof.judge.resume;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.SetAside;
import dev.paceproof.evidence.trial.TrialEvidence;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Finds the launches whose trouble lay with the baseline or the host, and so can be put right and repeated. */
public final class SpoiltLaunches {
    private static final Set<Purpose> NOT_COMPARED = EnumSet.of(Purpose.STARTUP, Purpose.SMOKE, Purpose.RELOAD);

    private final TrialEvidence evidence;
    private final List<String> references;
    private final List<SetAside> found = new ArrayList<>();

    private SpoiltLaunches(TrialEvidence evidence) {
        this.evidence = evidence;
        references = evidence.spec().plan() instanceof Qualification plan
                ? plan.references()
                : List.of(evidence.spec().baselineName());
    }

    /** Empty for a run that is invalid for another cause, which no repeat would remove. */
    public static List<SetAside> of(TrialEvidence evidence) {
        SpoiltLaunches spoilt = new SpoiltLaunches(evidence);
        for (Attempt attempt : evidence.attempts()) {
            attempt.launches().forEach(launch -> spoilt.examine(attempt, launch.record()));
        }
        return List.copyOf(spoilt.found);
    }

    private void examine(Attempt attempt, LaunchRecord launch) {
        BiConsumer<SetAside.Cause, String> add = (cause, reason) ->
                found.add(new SetAside(attempt.block(), attempt.number(), launch.side(), cause, reason));
        Failure failure = launch.failure();
        Observation seen = launch.observation();
        PhaseRecord load = launch.phases().get(Phase.LOAD);
        boolean compared = !NOT_COMPARED.contains(launch.purpose());
        if (failure != null && references.contains(launch.side())) {
            add.accept(SetAside.Cause.BASELINE_FAILED, "It " + failure.message() + ".");
        } else if (compared && failedToStart(launch) && baselineNeverStarted(attempt.block())) {
            add.accept(
                    SetAside.Cause.NEITHER_STARTED,
                    "It " + requireNonNull(failure).message() + ", and the baseline did not start either.");
        } else if (compared && lostGpu(launch) && !losesGpusByItself(launch)) {
            add.accept(SetAside.Cause.GPU_VANISHED, "A GPU had vanished by its end.");
        } else if (failure == null
                && load != null
                && load.client().saturated()
                && launch.purpose() != Purpose.SCREEN
                && !attempt.setAside()
                && !evidence.spec().policy().untimed()) {
            add.accept(SetAside.Cause.CLIENT_SATURATED, "The load client was saturated.");
        } else if (seen != null
                && launch.purpose() != Purpose.SMOKE
                && launch.purpose() != Purpose.RELOAD
                && !seen.files()
                        .equals(requireNonNull(evidence.identity().sides().get(launch.side()))
                                .files())) {
            add.accept(SetAside.Cause.FILES_CHANGED, "Its files had changed.");
        } else if (attempt.closed() && launch.purpose() != Purpose.SCREEN && followsSpoiltPair(attempt)) {
            // Left in place, the second of two mirrored pairs would upset the order of all that follow.
            add.accept(SetAside.Cause.GPU_VANISHED, "It was launched only to see whether a GPU would vanish again.");
        }
    }

    private boolean followsSpoiltPair(Attempt later) {
        return evidence.attempts().stream()
                .filter(attempt -> attempt.block() < later.block()
                        && attempt.closed()
                        && requireNonNull(attempt.closing()).paired())
                .anyMatch(attempt -> found.stream()
                        .anyMatch(each -> each.cause() == SetAside.Cause.GPU_VANISHED
                                && each.block() == attempt.block()
                                && each.attempt() == attempt.number()));
    }

    private static boolean failedToStart(LaunchRecord launch) {
        return launch.failure() != null && launch.failure().kind() == Failure.Kind.START;
    }

    private boolean baselineNeverStarted(int block) {
        List<LaunchRecord> launches = evidence.attempts().stream()
                .filter(attempt -> attempt.block() == block)
                .flatMap(attempt -> attempt.launch(evidence.spec().baselineName()).stream())
                .map(Launch::record)
                .toList();
        return launches.stream().anyMatch(SpoiltLaunches::failedToStart)
                && launches.stream().allMatch(launch -> launch.phases().isEmpty());
    }

    private boolean lostGpu(LaunchRecord launch) {
        Telemetry telemetry = launch.telemetry();
        return telemetry != null
                && evidence.spec().side(launch.side()).launched()
                && Math.min(telemetry.gpusBefore(), telemetry.gpusAfter()) < gpus();
    }

    /** A candidate under which a GPU vanishes twice is incorrect. */
    private boolean losesGpusByItself(LaunchRecord launch) {
        Predicate<LaunchRecord> underIt =
                each -> lostGpu(each) && requireNonNull(each.telemetry()).gpusBefore() >= gpus();
        return !references.contains(launch.side())
                && underIt.test(launch)
                && evidence.launches(launch.side()).stream()
                                .map(Launch::record)
                                .filter(underIt)
                                .count()
                        > 1;
    }

    private int gpus() {
        return evidence.header().host().gpus().size();
    }
}
