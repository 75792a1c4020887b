package dev.paceproof.trial.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.requests.RequestLog;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.testing.planted.Director;
import dev.paceproof.testing.planted.PlantedLaunch;
import dev.paceproof.testing.planted.PlantedTrial;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.launch.LaunchContext;
import dev.paceproof.trial.launch.LaunchRequest;
import dev.paceproof.trial.machine.Machine;
import dev.paceproof.trial.machine.MonotonicClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Launches a planted trial's sides on a fake clock, and writes their records phase by phase as a real launch does. */
final class FakeMachine implements Machine {
    /** Where a launch is. The phase is the one about to run, and null once the last has. */
    record Step(String side, BlockPlan plan, Phase phase) {}

    interface Hook {
        void at(Step step) throws InterruptedException;
    }

    final FakeClock clock = new FakeClock();
    final List<LaunchRequest> launches = new ArrayList<>();
    Host host;
    Hook hook = _ -> {};
    boolean locked;

    private final PlantedTrial planted;

    FakeMachine(PlantedTrial planted) {
        this.planted = planted;
        host = planted.start().header().host();
    }

    @Override
    public Host describe() {
        return host;
    }

    @Override
    public MonotonicClock clock() {
        return clock;
    }

    @Override
    public Lock lock(List<Side> sides, Consumer<String> whileWaiting) {
        assertThat(locked).as("the lock was left held").isFalse();
        locked = true;
        return () -> locked = false;
    }

    @Override
    public Fingerprint fingerprint(Side side) {
        return planted.start().identity().sides().get(side.name());
    }

    @Override
    public void prepare(Side side, Consumer<String> notes) {}

    @Override
    public Launch launch(LaunchContext context, LaunchRequest request) throws InterruptedException {
        launches.add(request);
        BlockPlan plan = request.plan();
        String side = request.side().name();
        PlantedLaunch draft = planted.launch(
                side,
                plan.block(),
                plan.attempt(),
                new Director.Block(plan.purpose(), plan.order(), plan.start()),
                plan.longChecks());
        Launch launch = planted.record(side, draft, List.of());
        clock.sleep(launch.record().times().startupMs());
        for (Phase phase : launch.record().phases().keySet()) {
            hook.at(new Step(side, plan, phase));
            clock.sleep(launch.record().phases().get(phase).durationUs() / 1000);
            try (RequestLog log =
                    new RequestLog(context.files().launchFile(plan.block(), plan.attempt(), side, phase.fileName()))) {
                launch.requests(phase).forEach(log);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            context.files().writeLaunch(plan.block(), plan.attempt(), through(phase, launch.record()));
        }
        hook.at(new Step(side, plan, null));
        if (side.equals(context.spec().baselineName())
                && launch.record().failure() == null
                && plan.purpose() != Purpose.STARTUP) {
            launch = scored(context.spec(), request, draft);
        }
        context.files().writeLaunch(plan.block(), plan.attempt(), launch.record());
        return launch;
    }

    private Launch scored(TrialSpec spec, LaunchRequest request, PlantedLaunch draft) {
        List<AnswerScore> scores = new ArrayList<>();
        for (Side other : spec.sides().subList(1, spec.sides().size())) {
            List<AnswerPair> answers;
            do {
                answers = request.unscored().given(planted.record(spec.baselineName(), draft, scores), other.name());
                answers.forEach(answer -> scores.add(planted.score(
                                other.name(),
                                new Director.AnswerId(
                                        answer.block(),
                                        answer.phase(),
                                        answer.baseline().index()))
                        .of(other.name())));
            } while (!answers.isEmpty());
        }
        return planted.record(spec.baselineName(), draft, scores);
    }

    /** The record as it stood after a phase. */
    private static LaunchRecord through(Phase last, LaunchRecord whole) {
        return new LaunchRecord(
                whole.side(),
                whole.startedAt(),
                whole.primedCache(),
                whole.capabilities(),
                whole.processes(),
                new TreeMap<>(whole.phases()).headMap(last, true),
                whole.checks().stream()
                        .filter(check -> check.phase().compareTo(last) <= 0)
                        .toList(),
                null,
                List.of(),
                null,
                null,
                whole.times(),
                whole.purpose(),
                whole.observation(),
                null);
    }
}
