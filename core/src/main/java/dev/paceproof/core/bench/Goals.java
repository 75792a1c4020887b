package dev.paceproof.core.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.core.metrics.Latencies;
import dev.paceproof.core.requests.Chunks;
import dev.paceproof.core.requests.RequestRecord;
import org.jspecify.annotations.Nullable;

/**
 * Ceilings that each request is held to. Null sets none.
 *
 * <p>The first token and the end are timed from the intended arrival. Otherwise a cap on concurrency would keep any
 * ceiling at any rate, by leaving the queue in the client.
 *
 * @param itlMs for the slowest token of an answer
 * @param attainment the share of requests that must keep every ceiling for a load to keep them
 */
public record Goals(
        @Nullable Double ttftMs,
        @Nullable Double tpotMs,
        @Nullable Double itlMs,
        @Nullable Double e2eMs,
        double attainment) {

    /** A failed request keeps none, and neither does one that has no first token to hold to a ceiling. */
    boolean keptBy(RequestRecord request) {
        if (!request.completed()) {
            return false;
        }
        double waitedMs = (request.sentUs() - request.scheduledUs()) / 1000.0;
        Double firstTokenMs = Latencies.ttftMs(request);
        return (ttftMs == null || (firstTokenMs != null && waitedMs + firstTokenMs <= ttftMs))
                && (tpotMs == null || requireNonNullElse(Latencies.tpotMs(request), 0.0) <= tpotMs)
                && (itlMs == null || slowestTokenMs(request.chunks()) <= itlMs)
                && (e2eMs == null || Latencies.e2eFromScheduleMs(request) <= e2eMs);
    }

    private static double slowestTokenMs(Chunks chunks) {
        double slowestUs = 0;
        long previousUs = -1;
        for (int i = 0; i < chunks.count(); i++) {
            if (chunks.tokens()[i] > 0) {
                if (previousUs >= 0) {
                    slowestUs = Math.max(slowestUs, (double) (chunks.atUs()[i] - previousUs) / chunks.tokens()[i]);
                }
                previousUs = chunks.atUs()[i];
            }
        }
        return slowestUs / 1000;
    }
}
