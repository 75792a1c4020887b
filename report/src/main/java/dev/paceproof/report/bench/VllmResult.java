package dev.paceproof.report.bench;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.bench.BenchEvidence;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.FirstReleaseTraits;
import dev.paceproof.evidence.requests.ServerCounter;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.judge.result.bench.Figures;
import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.judge.stats.Summary;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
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
        Map<String, Double> moved = new HashMap<>();
        evidence.read((round, request) -> {
            samples.add(request);
            if (moved.isEmpty()) {
                moved.putAll(round.phase().serverCounters());
            }
        });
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
        FirstReleaseTraits.ALL.stream()
                .map(Traits::counters)
                .filter(names -> Stream.of(ServerCounter.DRAFTED_TOKENS, ServerCounter.ACCEPTED_TOKENS)
                        .allMatch(names::containsKey))
                .filter(names -> moved.getOrDefault(names.get(ServerCounter.DRAFTED_TOKENS), 0.0) > 0)
                .findFirst()
                .ifPresent(names -> speculation(moved, names));
        rule("", "=");
        if (wanted.detailed()) {
            samples.addDetails(json);
        }
    }

    private void speculation(Map<String, Double> moved, Map<ServerCounter, String> names) {
        double drafts = moved.getOrDefault(names.getOrDefault(ServerCounter.DRAFTS, ""), 0.0);
        double drafted = moved.getOrDefault(names.get(ServerCounter.DRAFTED_TOKENS), 0.0);
        double accepted = moved.getOrDefault(names.get(ServerCounter.ACCEPTED_TOKENS), 0.0);
        rule("Speculative Decoding", "-");
        put("spec_decode_acceptance_rate", "Acceptance rate (%)", 100 * accepted / drafted);
        put(
                "spec_decode_acceptance_length",
                "Acceptance length",
                drafts > 0 ? Double.valueOf(1 + accepted / drafts) : null);
        put("spec_decode_num_drafts", "Drafts", drafts > 0 ? Long.valueOf(Math.round(drafts)) : null);
        put("spec_decode_draft_tokens", "Draft tokens", Math.round(drafted));
        put("spec_decode_accepted_tokens", "Accepted tokens", Math.round(accepted));
        ArrayNode rates = json.putArray("spec_decode_per_position_acceptance_rates");
        String byPosition =
                requireNonNull(names.get(ServerCounter.ACCEPTED_TOKENS)).replaceFirst("_total$", "_per_pos_total:");
        for (int position = 0; drafts > 0 && moved.containsKey(byPosition + position); position++) {
            double rate = moved.getOrDefault(byPosition + position, 0.0) / drafts;
            rates.add(rate);
            line("  Position " + position, 100 * rate);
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
