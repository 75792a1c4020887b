package dev.paceproof.evidence.spec;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * How a request asks for its tokens to be chosen. What it leaves unset is neutral here.
 *
 * @param temperature null leaves it to the server
 * @param topK 0 keeps every token
 * @param penaltyWindow how many of the latest tokens llama.cpp's penalties count
 */
public record SamplerSettings(
        @Nullable Double temperature,
        int topK,
        double topP,
        double minP,
        double repetitionPenalty,
        double presencePenalty,
        double frequencyPenalty,
        int penaltyWindow) {
    private static final int USUAL_PENALTY_WINDOW = 64;

    public static SamplerSettings of(RequestOptions options) {
        Integer topK = options.topK();
        double repetition = number(options, "repetition_penalty", 1);
        repetition = repetition == 1 ? number(options, "repeat_penalty", 1) : repetition;
        int window = (int) number(options, "repeat_last_n", USUAL_PENALTY_WINDOW);
        return new SamplerSettings(
                temperature(options),
                Math.max(0, (int) number(options, "top_k", topK == null ? 0 : topK)),
                number(options, "top_p", requireNonNullElse(options.topP(), 1.0)),
                number(options, "min_p", 0),
                repetition > 0 ? repetition : 1,
                number(options, "presence_penalty", 0),
                number(options, "frequency_penalty", 0),
                window < 0 ? Integer.MAX_VALUE : window);
    }

    private static @Nullable Double temperature(RequestOptions options) {
        JsonNode own = options.extraBody().get("temperature");
        if (own == null) {
            return options.temperature();
        }
        return own.isNull() ? null : Double.valueOf(Math.max(0, own.asDouble(1)));
    }

    private static double number(RequestOptions options, String field, double otherwise) {
        JsonNode set = options.extraBody().get(field);
        return set != null && set.isNumber() ? set.doubleValue() : otherwise;
    }

    /** The API's own default stands for a server's. */
    public double assumedTemperature() {
        return requireNonNullElse(temperature, 1.0);
    }

    public boolean samples() {
        return assumedTemperature() > 0;
    }

    /** Whether {@code top_k}, {@code top_p} or {@code min_p} removes tokens. */
    public boolean filters() {
        return samples() && (topK > 0 || topP < 1 || minP > 0);
    }

    public boolean penalizes() {
        return repetitionPenalty != 1 || presencePenalty != 0 || frequencyPenalty != 0;
    }
}
