package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.serving.Chunk.Usage;
import java.util.EnumMap;
import java.util.Map;

/** The server's own view of its work, from which each dialect takes its Prometheus series. */
public final class Statistics {
    /** What is observed. Times are in seconds. */
    public enum Quantity {
        FIRST_TOKEN,
        END_TO_END,
        QUEUE,
        PREFILL,
        DECODE,
        INFERENCE,
        PER_OUTPUT_TOKEN,
        STEP_GAP,
        TOKEN_GAP,
        STEP_TOKENS,
        PROMPT_TOKENS,
        CACHED_TOKENS,
        COMPUTED_PROMPT_TOKENS,
        OUTPUT_TOKENS
    }

    /** The observations of one quantity so far. */
    public record Total(long count, double sum) {}

    private final Map<Quantity, Total> totals = new EnumMap<>(Quantity.class);

    public synchronized Total total(Quantity quantity) {
        return totals.getOrDefault(quantity, new Total(0, 0));
    }

    /** Records an answer's first chunk, whose tokens include the prompt's computed ones. */
    synchronized void recordFirstStep(int tokens) {
        add(Quantity.STEP_TOKENS, 1, tokens);
    }

    synchronized void recordLaterStep(long gapNanos, int tokens) {
        add(Quantity.STEP_TOKENS, 1, tokens);
        add(Quantity.STEP_GAP, 1, gapNanos / 1e9);
        add(Quantity.TOKEN_GAP, tokens, gapNanos / 1e9);
    }

    synchronized void recordRequest(Usage usage) {
        double queue = usage.queueNanos() / 1e9;
        double prefill = usage.prefillNanos() / 1e9;
        double decode = usage.decodeNanos() / 1e9;
        int computed = usage.promptTokens() - usage.cachedTokens();
        add(Quantity.FIRST_TOKEN, 1, queue + prefill);
        add(Quantity.END_TO_END, 1, queue + prefill + decode);
        add(Quantity.QUEUE, 1, queue);
        add(Quantity.PREFILL, 1, prefill);
        add(Quantity.DECODE, 1, decode);
        add(Quantity.INFERENCE, 1, prefill + decode);
        if (usage.outputTokens() > 1) {
            add(Quantity.PER_OUTPUT_TOKEN, 1, decode / (usage.outputTokens() - 1));
        }
        add(Quantity.PROMPT_TOKENS, 1, usage.promptTokens());
        add(Quantity.CACHED_TOKENS, 1, usage.cachedTokens());
        add(Quantity.COMPUTED_PROMPT_TOKENS, 1, computed);
        add(Quantity.OUTPUT_TOKENS, 1, usage.outputTokens());
    }

    private void add(Quantity quantity, int count, double sum) {
        Total before = total(quantity);
        totals.put(quantity, new Total(before.count() + count, before.sum() + sum));
    }
}
