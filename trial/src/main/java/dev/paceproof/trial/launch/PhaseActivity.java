package dev.paceproof.trial.launch;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.run.Meter;
import dev.paceproof.load.schedule.Slots;
import java.util.OptionalLong;

/**
 * A stretch of requests in progress.
 *
 * @param requests how many there are, where that is known
 * @param lastDepartureUs as in the phase's plan
 * @param slots how many are in flight at once
 * @param tokensAheadPerSlot what each slot of the timed load will have to write, while that load is still to come
 */
record PhaseActivity(
        Phase phase, Meter meter, OptionalLong requests, long lastDepartureUs, int slots, long tokensAheadPerSlot)
        implements Activity {
    static PhaseActivity of(Phase phase, RequestPlan plan, Workload workload) {
        Traffic traffic = workload.traffic();
        long ahead = phase.compareTo(Phase.LOAD) >= 0
                        || traffic.durationMs() != null
                        || !workload.request().fixedLength()
                        || workload.prompts().dataset() != null
                ? 0
                : (long) requireNonNullElse(traffic.requests(), 0)
                        * workload.prompts().outputTokens()
                        / new Slots(traffic).expectedPeak();
        return new PhaseActivity(
                phase, new Meter(), plan.size(), plan.lastDepartureUs(), plan.expectedConnections(), ahead);
    }

    @Override
    public String words() {
        long tokens = meter.outputTokens();
        return name() + ", " + meter.requestsEnded()
                + (requests.isPresent() ? " of " + Format.counted(requests.getAsLong(), "request") : " requests done")
                + (tokens == 0
                        ? ""
                        : ", " + Format.number(1000.0 * tokens / Math.max(1, meter.elapsedMs())) + " tok/s");
    }

    private String name() {
        return switch (phase) {
            case LOAD -> "timed load";
            case WARMUP -> "warm-up";
            case TOP_UP -> "untimed load";
            case CANARY_BEFORE, CANARY_UNDER_LOAD, CANARY_AFTER -> "canaries";
            case SAMPLING_GREEDY, SAMPLING_COLD, SAMPLING_HOT -> "sampling";
            case COVERAGE, COVERAGE_CACHE, COVERAGE_SIZING -> "coverage pass";
            default -> Json.word(phase).replace('_', ' ');
        };
    }

    @Override
    public long leftMs() {
        long elapsedMs = meter.elapsedMs();
        long ended = meter.requestsEnded();
        long tokens = meter.outputTokens();
        // Those in flight are taken as half done.
        long byCountMs = requests.isEmpty() || ended == 0
                ? Long.MAX_VALUE
                : (long) (elapsedMs * (requests.getAsLong() / (ended + slots / 2.0) - 1));
        long byClockMs = lastDepartureUs == Long.MAX_VALUE ? Long.MAX_VALUE : lastDepartureUs / 1000 - elapsedMs;
        long ownMs = Math.min(byCountMs, byClockMs);
        return (ownMs == Long.MAX_VALUE ? 0 : Math.max(0, ownMs))
                + (tokens == 0 ? 0 : tokensAheadPerSlot * elapsedMs * slots / tokens);
    }
}
