package dev.paceproof.judge.bench;

import static dev.paceproof.evidence.requests.ServerCounter.ACCEPTED_TOKENS;
import static dev.paceproof.evidence.requests.ServerCounter.CACHED_TOKENS;
import static dev.paceproof.evidence.requests.ServerCounter.COMPUTED_PROMPT_TOKENS;
import static dev.paceproof.evidence.requests.ServerCounter.DECODE_SECONDS;
import static dev.paceproof.evidence.requests.ServerCounter.DECODE_SECONDS_HISTOGRAM;
import static dev.paceproof.evidence.requests.ServerCounter.DRAFTED_TOKENS;
import static dev.paceproof.evidence.requests.ServerCounter.DRAFTS;
import static dev.paceproof.evidence.requests.ServerCounter.E2E_SECONDS_HISTOGRAM;
import static dev.paceproof.evidence.requests.ServerCounter.INFERENCE_SECONDS_HISTOGRAM;
import static dev.paceproof.evidence.requests.ServerCounter.INTER_TOKEN_SECONDS_HISTOGRAM;
import static dev.paceproof.evidence.requests.ServerCounter.OUTPUT_TOKENS;
import static dev.paceproof.evidence.requests.ServerCounter.PREEMPTIONS;
import static dev.paceproof.evidence.requests.ServerCounter.PREFILL_SECONDS;
import static dev.paceproof.evidence.requests.ServerCounter.PREFILL_SECONDS_HISTOGRAM;
import static dev.paceproof.evidence.requests.ServerCounter.PROMPT_TOKENS;
import static dev.paceproof.evidence.requests.ServerCounter.QUEUE_SECONDS_HISTOGRAM;
import static dev.paceproof.evidence.requests.ServerCounter.STEPS;
import static dev.paceproof.evidence.requests.ServerCounter.STEP_TOKENS_HISTOGRAM;
import static dev.paceproof.evidence.requests.ServerCounter.TPOT_SECONDS_HISTOGRAM;
import static dev.paceproof.evidence.requests.ServerCounter.TTFT_SECONDS_HISTOGRAM;
import static dev.paceproof.evidence.requests.ServerCounter.VERIFICATIONS;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.FirstReleaseTraits;
import dev.paceproof.evidence.requests.ServerCounter;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.judge.result.bench.ServerView;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a server's counters under the names that an engine's traits give them. A missing one is NaN, so that whatever
 * needs it is missing too.
 */
public final class ServerCounters {
    private final Map<String, Double> moved;
    private final Map<ServerCounter, String> names;

    /** Mean times of a request, and the time spent decoding all of them. */
    private record Stages(double prefillMs, double decodeMs, double inferenceMs, double totalDecodeMs) {}

    private ServerCounters(Map<String, Double> moved, Map<ServerCounter, String> names) {
        this.moved = moved;
        this.names = names;
    }

    /**
     * Null when the counters go by no known names. The first release's names are tried for any server, since a proxy
     * may hide an engine and pass on its counters.
     *
     * @param requests how many the client saw complete, for an engine that does not count them
     * @param version of the bench's rules. Version 1 divides the time spent decoding by every token, though prefill gives each answer's first.
     */
    public static @Nullable ServerView view(
            Map<String, Double> moved, long requests, @Nullable Capabilities engine, int version) {
        Stream<Traits> newer = engine == null || FirstReleaseTraits.ALL.contains(engine.traits())
                ? Stream.of()
                : Stream.of(engine.traits());
        return Stream.concat(newer, FirstReleaseTraits.ALL.stream())
                .map(Traits::counters)
                .filter(names -> names.containsKey(OUTPUT_TOKENS) && moved.containsKey(names.get(OUTPUT_TOKENS)))
                .findFirst()
                .map(names -> new ServerCounters(moved, names).view(requests, version == 1 ? 0 : requests))
                .orElse(null);
    }

    private ServerView view(long requests, long prefilledTokens) {
        Stages stages = stages(requests);
        double output = get(OUTPUT_TOKENS);
        double cached = get(CACHED_TOKENS);
        double prompt = names.containsKey(PROMPT_TOKENS)
                ? get(PROMPT_TOKENS)
                : get(COMPUTED_PROMPT_TOKENS) + (Double.isNaN(cached) ? 0 : cached);
        return new ServerView(
                known(meanMs(TTFT_SECONDS_HISTOGRAM)),
                known(meanMs(E2E_SECONDS_HISTOGRAM)),
                known(meanMs(QUEUE_SECONDS_HISTOGRAM)),
                known(stages.prefillMs()),
                known(stages.decodeMs()),
                known(stages.inferenceMs()),
                known(meanMs(TPOT_SECONDS_HISTOGRAM)),
                known(stages.totalDecodeMs() / (output - prefilledTokens)),
                known(meanMs(INTER_TOKEN_SECONDS_HISTOGRAM)),
                known(tokensPerStep()),
                known(prompt),
                known(output),
                known(cached),
                known(cached / prompt),
                known(get(PREEMPTIONS)),
                known(get(ACCEPTED_TOKENS) / get(DRAFTED_TOKENS)),
                known(tokensPerDraft()));
    }

    private Stages stages(long requests) {
        if (names.containsKey(DECODE_SECONDS_HISTOGRAM)) {
            return new Stages(
                    meanMs(PREFILL_SECONDS_HISTOGRAM),
                    meanMs(DECODE_SECONDS_HISTOGRAM),
                    meanMs(INFERENCE_SECONDS_HISTOGRAM),
                    1000 * sum(DECODE_SECONDS_HISTOGRAM));
        }
        if (names.containsKey(DECODE_SECONDS)) {
            double prefillMs = 1000 * get(PREFILL_SECONDS);
            double decodeMs = 1000 * get(DECODE_SECONDS);
            return new Stages(prefillMs / requests, decodeMs / requests, (prefillMs + decodeMs) / requests, decodeMs);
        }
        // The engine times neither stage, so they are the differences between the times that it has.
        double ttftMs = meanMs(TTFT_SECONDS_HISTOGRAM);
        double e2eMs = meanMs(E2E_SECONDS_HISTOGRAM);
        double queueMs = meanMs(QUEUE_SECONDS_HISTOGRAM);
        return new Stages(
                ttftMs - queueMs, e2eMs - ttftMs, e2eMs - queueMs, (e2eMs - ttftMs) * count(E2E_SECONDS_HISTOGRAM));
    }

    private double tokensPerStep() {
        return names.containsKey(STEP_TOKENS_HISTOGRAM)
                ? sum(STEP_TOKENS_HISTOGRAM) / count(STEP_TOKENS_HISTOGRAM)
                : (get(COMPUTED_PROMPT_TOKENS) + get(OUTPUT_TOKENS)) / get(STEPS);
    }

    private double tokensPerDraft() {
        return names.containsKey(DRAFTS)
                ? 1 + get(ACCEPTED_TOKENS) / get(DRAFTS)
                : get(OUTPUT_TOKENS) / get(VERIFICATIONS);
    }

    private double meanMs(ServerCounter histogram) {
        return 1000 * sum(histogram) / count(histogram);
    }

    private double sum(ServerCounter histogram) {
        return series(histogram, "_sum");
    }

    private double count(ServerCounter histogram) {
        return series(histogram, "_count");
    }

    private double get(ServerCounter counter) {
        return series(counter, "");
    }

    private double series(ServerCounter counter, String suffix) {
        String name = names.get(counter);
        return name == null ? Double.NaN : moved.getOrDefault(name + suffix, Double.NaN);
    }

    /** A counter runs backwards when the server restarts, and then says nothing. */
    private static @Nullable Double known(double value) {
        return Double.isFinite(value) && value >= 0 ? value : null;
    }
}
