package dev.paceproof.report.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.bench.BenchEvidence;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.judge.result.bench.Figures;
import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.judge.stats.Summary;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A bench's figures under the names and definitions of {@code vllm bench serve}: time per token divides by N − 1, the
 * inter-token time is the gap between chunks, and deviations are those of a population. What was not measured is null.
 */
public final class VllmResult {
    /** The latencies that tool reports. The lower-case name is its key. */
    public enum Latency {
        TTFT("Time to First Token"),
        TPOT("Time per Output Token (excl. 1st token)"),
        ITL("Inter-token Latency"),
        E2EL("End-to-end Latency");

        private final String heading;

        Latency(String heading) {
            this.heading = heading;
        }
    }

    /**
     * What to report.
     *
     * @param goodputMs ceilings, timed from when a request was sent
     * @param maxConcurrency as given, for the table to repeat
     * @param ratePerS the same; infinite for none
     */
    public record Wanted(
            Set<Latency> latencies,
            List<Double> percentiles,
            Map<Latency, Double> goodputMs,
            boolean detailed,
            @Nullable Integer maxConcurrency,
            double ratePerS) {}

    private static final int WIDTH = 50;

    private final ObjectNode json = Json.MAPPER.createObjectNode();
    private final StringBuilder table = new StringBuilder();

    public VllmResult(BenchEvidence evidence, Figures figures, Wanted wanted) {
        VllmSamples samples = new VllmSamples(wanted);
        evidence.read((_, request) -> samples.add(request));
        Double seconds = figures.durationS();
        rule(" Serving Benchmark Result ", "=");
        put("completed", "Successful requests", figures.requests().completed());
        put("failed", "Failed requests", figures.requests().failed());
        if (wanted.maxConcurrency() != null) {
            line("Maximum request concurrency", wanted.maxConcurrency());
        }
        if (Double.isFinite(wanted.ratePerS())) {
            line("Request rate configured (RPS)", wanted.ratePerS());
        }
        put("duration", "Benchmark duration (s)", seconds);
        put("total_input_tokens", "Total input tokens", figures.tokens().input());
        put("total_output_tokens", "Total generated tokens", figures.tokens().output());
        put("request_throughput", "Request throughput (req/s)", figures.requestsPerS());
        json.putNull("request_goodput");
        if (!wanted.goodputMs().isEmpty() && seconds != null && seconds > 0) {
            put("request_goodput", "Request goodput (req/s)", samples.good() / seconds);
        }
        put("output_throughput", "Output token throughput (tok/s)", figures.outputTokensPerS());
        put("max_output_tokens_per_s", "Peak output token throughput (tok/s)", figures.peakOutputTokensPerS());
        put("max_concurrent_requests", "Peak concurrent requests", samples.peakInFlight());
        put("total_token_throughput", "Total token throughput (tok/s)", figures.totalTokensPerS());
        for (Latency latency : Latency.values()) {
            if (wanted.latencies().contains(latency)) {
                latency(latency, samples.of(latency), wanted.percentiles());
            }
        }
        rule("", "=");
        if (wanted.detailed()) {
            samples.addDetails(json);
        }
    }

    private void latency(Latency latency, Distribution values, List<Double> percentiles) {
        String key = "_" + Json.word(latency) + "_ms";
        String label = " " + latency.name() + " (ms)";
        Summary summary = values.summary();
        rule(latency.heading, "-");
        put("mean" + key, "Mean" + label, Cells.value(summary, Summary::mean));
        put("median" + key, "Median" + label, Cells.value(summary, Summary::median));
        json.put(
                "std" + key,
                Cells.value(
                        summary, all -> requireNonNullElse(all.stdev(), 0.0) * Math.sqrt((all.n() - 1.0) / all.n())));
        for (double percent : percentiles) {
            String word = BigDecimal.valueOf(percent).stripTrailingZeros().toPlainString();
            put("p" + word + key, "P" + word + label, Cells.value(summary, _ -> values.percentiles(percent)[0]));
        }
    }

    private void put(String key, String label, @Nullable Number value) {
        json.putPOJO(key, value);
        line(label, value);
    }

    private void line(String label, @Nullable Number value) {
        String text = value == null
                ? "n/a"
                : value instanceof Double ? String.format(Locale.ROOT, "%.2f", value.doubleValue()) : value.toString();
        table.append(String.format(Locale.ROOT, "%-40s %-10s\n", label + ":", text));
    }

    private void rule(String title, String fill) {
        int left = (WIDTH - title.length()) / 2;
        table.append(fill.repeat(left))
                .append(title)
                .append(fill.repeat(WIDTH - left - title.length()))
                .append('\n');
    }

    public ObjectNode json() {
        return json;
    }

    /** The text that scripts search for lines such as "Mean TTFT (ms):". */
    public String table() {
        return table.toString();
    }
}
