package dev.paceproof.judge.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.bench.Goals;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.judge.metrics.Latencies;

/** Holds one request to the goals of a bench. */
final class GoalCheck {
    private GoalCheck() {}

    /** A failed request keeps none, and neither does one that has no first token to hold to a ceiling. */
    static boolean kept(Goals goals, RequestRecord request) {
        if (!request.completed()) {
            return false;
        }
        double waitedMs = (request.sentUs() - request.scheduledUs()) / 1000.0;
        Double firstTokenMs = Latencies.ttftMs(request);
        return (goals.ttftMs() == null || (firstTokenMs != null && waitedMs + firstTokenMs <= goals.ttftMs()))
                && (goals.tpotMs() == null || requireNonNullElse(Latencies.tpotMs(request), 0.0) <= goals.tpotMs())
                && (goals.itlMs() == null || slowestTokenMs(request.chunks()) <= goals.itlMs())
                && (goals.e2eMs() == null || Latencies.e2eFromScheduleMs(request) <= goals.e2eMs());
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
