package dev.paceproof.judge.metrics;

import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.RequestRecord;
import org.jspecify.annotations.Nullable;

/** The per-request metrics of one completed request. Each is null where the request has nothing to measure. */
public final class Latencies {
    private Latencies() {}

    public static @Nullable Double ttftMs(RequestRecord request) {
        Chunks chunks = request.chunks();
        for (int i = 0; i < chunks.count(); i++) {
            if (chunks.chars()[i] > 0) {
                return chunks.atUs()[i] / 1000.0;
            }
        }
        return null;
    }

    public static @Nullable Double firstAnswerMs(RequestRecord request) {
        Chunks chunks = request.chunks();
        int reasoningLeft = chunks.odditiesOrNone().reasoningChars();
        for (int i = 0; i < chunks.count(); i++) {
            reasoningLeft -= chunks.channels().charAt(i) == Chunks.CONTENT ? chunks.chars()[i] : 0;
            if (reasoningLeft < 0) {
                return chunks.atUs()[i] / 1000.0;
            }
        }
        return null;
    }

    public static @Nullable Double tpotMs(RequestRecord request) {
        int[] tokens = request.chunks().tokens();
        int first = 0;
        int last = tokens.length - 1;
        while (first <= last && tokens[first] == 0) {
            first++;
        }
        while (last > first && tokens[last] == 0) {
            last--;
        }
        if (request.chunks().odditiesOrNone().buffered() || last <= first || request.outputTokens() <= tokens[first]) {
            return null;
        }
        long[] atUs = request.chunks().atUs();
        return (atUs[last] - atUs[first]) / 1000.0 / (request.outputTokens() - tokens[first]);
    }

    public static double e2eMs(RequestRecord request) {
        return (request.endedUs() - request.sentUs()) / 1000.0;
    }

    public static double e2eFromScheduleMs(RequestRecord request) {
        return (request.endedUs() - request.scheduledUs()) / 1000.0;
    }

    public static double sendLagMs(RequestRecord request) {
        return Math.max(0, request.sentUs() - request.readyUs()) / 1000.0;
    }
}
