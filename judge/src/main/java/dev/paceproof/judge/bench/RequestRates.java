package dev.paceproof.judge.bench;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.judge.metrics.Latencies;
import org.jspecify.annotations.Nullable;

/** The lengths and speeds of single requests. The lower-case name is the key in results. */
public enum RequestRates {
    INPUT_TOKENS("prompt tokens"),
    OUTPUT_TOKENS("output tokens"),
    /** Output tokens over the whole request. */
    OUTPUT_TOKENS_PER_S("output tokens/s"),
    /** The inverse of the time per output token. */
    DECODE_TOKENS_PER_S("decode tokens/s"),
    /** All output tokens over the time after the first chunk. It flatters, and is here because other tools give it. */
    OUTPUT_TOKENS_PER_S_AFTER_FIRST_CHUNK("output tokens/s after the first chunk"),
    /** Prompt and output tokens over the whole request. */
    TOTAL_TOKENS_PER_S("prompt and output tokens/s"),
    /** Prompt tokens over the time to the first token, which makes it a lower bound on the speed of prefill. */
    PREFILL_TOKENS_PER_S("prompt tokens/s to the first token");

    private final String label;

    RequestRates(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public String key() {
        return Json.word(this);
    }

    /** Not finite where the request has nothing to measure. */
    double of(RequestRecord request) {
        double input = request.inputTokens() == null ? Double.NaN : request.inputTokens();
        double output = request.outputTokens();
        return switch (this) {
            case INPUT_TOKENS -> input;
            case OUTPUT_TOKENS -> output;
            case OUTPUT_TOKENS_PER_S -> 1000 * output / Latencies.e2eMs(request);
            case DECODE_TOKENS_PER_S -> 1000 / orNaN(Latencies.tpotMs(request));
            case OUTPUT_TOKENS_PER_S_AFTER_FIRST_CHUNK ->
                request.chunks().count() < 2
                        ? Double.NaN
                        : 1000 * output / (Latencies.e2eMs(request) - orNaN(Latencies.ttftMs(request)));
            case TOTAL_TOKENS_PER_S -> 1000 * (input + output) / Latencies.e2eMs(request);
            case PREFILL_TOKENS_PER_S -> 1000 * input / orNaN(Latencies.ttftMs(request));
        };
    }

    private static double orNaN(@Nullable Double value) {
        return value == null ? Double.NaN : value;
    }
}
