package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import org.jspecify.annotations.Nullable;

/**
 * The mean size of a workload's requests, from the first few and with no server.
 *
 * @param requests in one timed load; null where that depends on the server's speed
 */
public record LoadSample(
        double promptChars, double outputTokens, @Nullable Long requests) {
    private static final int MOST_REQUESTS = 64;
    private static final long MOST_CHARS = 4_000_000;

    public static LoadSample of(Workload workload) {
        Planner planner = Planner.fit(workload, TokenCosts.GUESS, null).withScriptedHistory();
        long chars = 0;
        long tokens = 0;
        int count = 0;
        try (RequestPlan plan = planner.timed(0)) {
            PlannedRequest request = plan.next();
            while (request != null && count < MOST_REQUESTS && chars < MOST_CHARS) {
                chars += request.prompt().text().length();
                tokens += request.maxTokens();
                count++;
                PlannedRequest.FollowUp next = request.followUp();
                request = next != null ? next.after("") : plan.next();
            }
        }
        return new LoadSample(
                chars / (double) Math.max(1, count),
                tokens / (double) Math.max(1, count),
                requests(workload.traffic(), planner));
    }

    private static @Nullable Long requests(Traffic traffic, Planner planner) {
        Integer requests = traffic.requests();
        Long durationMs = traffic.durationMs();
        Double ratePerS = traffic.ratePerS();
        if (durationMs == null) {
            return Long.valueOf(requests != null ? requests : planner.datasetRows());
        }
        return ratePerS == null
                ? null
                : Long.valueOf(Math.min(
                        (long) Math.ceil(ratePerS * durationMs / 1000),
                        requireNonNullElse(requests, Integer.MAX_VALUE)));
    }
}
