package dev.paceproof.judge.metrics;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.judge.stats.Summary;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Totals and distributions of any number of requests, in bounded memory. A failed request is only counted. */
public final class Measures {
    private final EnumMap<Metric, Distribution> distributions = new EnumMap<>(Metric.class);
    private long completed;
    private long failed;
    private long outputTokens;
    private @Nullable Long inputTokens;
    private @Nullable Long cachedTokens;

    public Measures() {
        for (Metric metric : Metric.values()) {
            distributions.put(metric, new Distribution());
        }
    }

    public static Measures of(Stream<RequestRecord> requests) {
        Measures measures = new Measures();
        requests.forEachOrdered(measures::add);
        return measures;
    }

    public void add(RequestRecord request) {
        if (!request.completed()) {
            failed++;
            return;
        }
        completed++;
        outputTokens += request.outputTokens();
        inputTokens = plus(inputTokens, request.inputTokens());
        cachedTokens = plus(cachedTokens, request.cachedTokens());
        add(Metric.TTFT_MS, Latencies.ttftMs(request));
        add(Metric.FIRST_ANSWER_MS, Latencies.firstAnswerMs(request));
        add(Metric.TPOT_MS, Latencies.tpotMs(request));
        add(Metric.E2E_MS, Latencies.e2eMs(request));
        add(Metric.E2E_FROM_SCHEDULE_MS, Latencies.e2eFromScheduleMs(request));
        add(Metric.SEND_LAG_MS, Latencies.sendLagMs(request));
        Chunks chunks = request.chunks();
        if (!chunks.odditiesOrNone().buffered()) {
            addGaps(chunks);
        }
    }

    private void add(Metric metric, @Nullable Double value) {
        if (value != null) {
            get(metric).add(value);
        }
    }

    private void addGaps(Chunks chunks) {
        Distribution gaps = get(Metric.CHUNK_GAP_MS);
        Distribution interToken = get(Metric.ITL_MS);
        long previousUs = -1;
        // Chunks that came in one read have gaps of zero, which are added together.
        long togetherChunks = 0;
        long togetherTokens = 0;
        for (int i = 0; i < chunks.count(); i++) {
            int tokens = chunks.tokens()[i];
            long atUs = chunks.atUs()[i];
            if (tokens == 0) {
                continue;
            }
            if (atUs == previousUs) {
                togetherChunks++;
                togetherTokens += tokens;
            } else if (previousUs >= 0) {
                double gapMs = (atUs - previousUs) / 1000.0;
                gaps.add(gapMs);
                interToken.add(gapMs / tokens, tokens);
            }
            previousUs = atUs;
        }
        gaps.add(0, togetherChunks);
        interToken.add(0, togetherTokens);
    }

    private static @Nullable Long plus(@Nullable Long total, @Nullable Integer more) {
        if (more == null) {
            return total;
        }
        return total == null ? more : total + more;
    }

    public Distribution get(Metric metric) {
        return requireNonNull(distributions.get(metric));
    }

    /** Every metric by its key, with null for one that nothing measured. */
    public Map<String, @Nullable Summary> summaries() {
        Map<String, @Nullable Summary> summaries = new LinkedHashMap<>();
        distributions.forEach((metric, values) -> summaries.put(metric.key(), values.summary()));
        return summaries;
    }

    public long completed() {
        return completed;
    }

    public long failed() {
        return failed;
    }

    public long outputTokens() {
        return outputTokens;
    }

    /** Null when the server reported none. */
    public @Nullable Long inputTokens() {
        return inputTokens;
    }

    /** Null when the server reported none. */
    public @Nullable Long cachedTokens() {
        return cachedTokens;
    }
}
