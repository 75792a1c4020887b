package dev.paceproof.trial.launch;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.LoadSteps;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.speed.Goodput;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.run.RunOptions;
import dev.paceproof.load.workload.Planner;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Looks for the concurrency at which a launch serves most within the ceilings: it doubles until they break, and then halves the gap. */
record LoadSearch(PhaseRunner phases, Planner planner, TrialSpec spec, long seed) {
    private static final int MOST_SLOTS = 4096;
    private static final int WAVES = 4;

    /** A server that gains less than this from twice the slots is saturated, whatever the ceilings would still allow. */
    private static final double LEAST_GAIN = 1.03;

    /** The gap that is left, as a share of the slots that kept the ceilings. */
    private static final int PRECISION = 16;

    void run() throws InterruptedException {
        int kept = 0;
        int broken = Integer.MAX_VALUE;
        double bestPerS = 0;
        int slots = requireNonNullElse(spec.workload().traffic().concurrency(), 1);
        while (slots <= MOST_SLOTS && broken - kept > Math.max(1, kept / PRECISION)) {
            List<RequestRecord> step = step(slots);
            if (!Goodput.keeps(step, spec.policy().ceilings())) {
                broken = slots;
            } else if (broken == Integer.MAX_VALUE && Goodput.requestsPerS(step) < LEAST_GAIN * bestPerS) {
                return;
            } else {
                kept = slots;
                bestPerS = Math.max(bestPerS, Goodput.requestsPerS(step));
            }
            slots = broken == Integer.MAX_VALUE ? 2 * slots : (kept + broken) / 2;
        }
    }

    /** Whole waves, so that every step ends with its slots equally full. */
    private List<RequestRecord> step(int slots) throws InterruptedException {
        int requests = slots
                * Math.max(
                        WAVES,
                        Math.ceilDiv(
                                Math.min(
                                        64,
                                        requireNonNullElse(
                                                spec.workload().traffic().requests(), 0)),
                                slots));
        RequestPlan plan = planner.withTraffic(Traffic.closed(requests, slots))
                .untimed(Seeds.derive(seed, "load search", slots), requests);
        return phases.append(
                Phase.LOAD_SEARCH,
                new Renumbered(plan, LoadSteps.firstIndex(slots)),
                spec.workload().request(),
                new RunOptions(Duration.ofMillis(spec.workload().timeoutMs()), true, false, 0, false, 0));
    }

    private record Renumbered(RequestPlan plan, long first) implements RequestPlan {
        @Override
        public @Nullable PlannedRequest next() {
            PlannedRequest request = plan.next();
            return request == null ? null : request.shiftedBy(first);
        }

        @Override
        public int slots(long elapsedUs, long sentSoFar) {
            return plan.slots(elapsedUs, sentSoFar);
        }

        @Override
        public OptionalLong size() {
            return plan.size();
        }

        @Override
        public int expectedConnections() {
            return plan.expectedConnections();
        }

        @Override
        public long lastDepartureUs() {
            return plan.lastDepartureUs();
        }

        @Override
        public boolean sharesPrefixes() {
            return plan.sharesPrefixes();
        }

        @Override
        public void close() {
            plan.close();
        }
    }
}
