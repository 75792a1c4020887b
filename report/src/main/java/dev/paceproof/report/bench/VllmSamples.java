package dev.paceproof.report.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.report.bench.VllmResult.Latency;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Collects requests by the definitions of {@code vllm bench serve}. */
final class VllmSamples {
    private final VllmResult.Wanted wanted;
    private final Map<Latency, Distribution> latencies = new EnumMap<>(Latency.class);
    private final LongStream.Builder sentUs = LongStream.builder();
    private final LongStream.Builder endedUs = LongStream.builder();
    private final List<RequestRecord> detailed = new ArrayList<>();
    private long good;

    VllmSamples(VllmResult.Wanted wanted) {
        this.wanted = wanted;
    }

    void add(RequestRecord request) {
        if (wanted.detailed()) {
            detailed.add(request);
        }
        if (!request.completed()) {
            return;
        }
        sentUs.add(request.sentUs());
        endedUs.add(request.endedUs());
        Chunks.Oddities oddities = request.chunks().odditiesOrNone();
        double[] gapsMs = gapsMs(oddities.buffered() ? Chunks.NONE : request.chunks());
        int streamedTokens = request.outputTokens() - oddities.unstreamedTokens();
        double decodeMs = 0;
        Distribution gaps = of(Latency.ITL);
        for (double gapMs : gapsMs) {
            gaps.add(gapMs);
            decodeMs += gapMs;
        }
        boolean kept = record(Latency.E2EL, Latencies.e2eMs(request));
        Double ttftMs = Latencies.ttftMs(request);
        kept &= ttftMs != null
                ? record(Latency.TTFT, ttftMs)
                : !wanted.goodputMs().containsKey(Latency.TTFT);
        if (gapsMs.length > 0 && streamedTokens > 1) {
            kept &= record(Latency.TPOT, decodeMs / (streamedTokens - 1));
        }
        good += kept ? 1 : 0;
    }

    /** Whether the value keeps its ceiling. */
    private boolean record(Latency latency, double ms) {
        of(latency).add(ms);
        return ms <= wanted.goodputMs().getOrDefault(latency, Double.POSITIVE_INFINITY);
    }

    private static double[] gapsMs(Chunks chunks) {
        double[] gaps = new double[Math.max(0, chunks.count() - 1)];
        Arrays.setAll(gaps, i -> (chunks.atUs()[i + 1] - chunks.atUs()[i]) / 1000.0);
        return gaps;
    }

    Distribution of(Latency latency) {
        return latencies.computeIfAbsent(latency, _ -> new Distribution());
    }

    long good() {
        return good;
    }

    /** At one instant. It can be asked once. */
    int peakInFlight() {
        long[] starts = sentUs.build().sorted().toArray();
        long[] ends = endedUs.build().sorted().toArray();
        int peak = 0;
        int ended = 0;
        for (int started = 0; started < starts.length; started++) {
            while (ended < started && ends[ended] <= starts[started]) {
                ended++;
            }
            peak = Math.max(peak, started + 1 - ended);
        }
        return peak;
    }

    /** Parallel lists in the order sent, in seconds. A failed request has an error, and zeros as that tool writes. */
    void addDetails(ObjectNode json) {
        detailed.sort(Comparator.comparingLong(RequestRecord::index));
        BiConsumer<String, Function<RequestRecord, @Nullable Object>> list = (key, value) -> {
            ArrayNode array = json.putArray(key);
            detailed.forEach(request -> array.addPOJO(value.apply(request)));
        };
        list.accept("input_lens", RequestRecord::inputTokens);
        list.accept("output_lens", request -> request.completed() ? request.outputTokens() : 0);
        list.accept("start_times", request -> request.sentUs() / 1e6);
        list.accept(
                "ttfts",
                request -> request.completed() ? requireNonNullElse(Latencies.ttftMs(request), 0.0) / 1000 : 0.0);
        list.accept(
                "itls",
                request -> Arrays.stream(gapsMs(request.completed() ? request.chunks() : Chunks.NONE))
                        .map(ms -> ms / 1000)
                        .toArray());
        list.accept("latencies", request -> request.completed() ? Latencies.e2eMs(request) / 1000 : 0.0);
        list.accept("queue_times", request -> (request.sentUs() - request.scheduledUs()) / 1e6);
        list.accept("generated_texts", RequestRecord::text);
        list.accept("errors", request -> requireNonNullElse(request.error(), ""));
    }
}
