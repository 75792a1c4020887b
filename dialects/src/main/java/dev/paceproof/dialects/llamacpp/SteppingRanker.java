package dev.paceproof.dialects.llamacpp;

import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.dialects.spi.TokenRanker;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Lets llama.cpp continue greedily from the answer's prefix, and restarts it after each token where the two part. Its
 * prompt cache makes a restart cheap, so the whole costs about as much as generating the answer.
 */
record SteppingRanker(ModelRoutes routes, boolean suppressEnd) implements TokenRanker {
    private static final int TOP = 64;

    /** Tokens generated past a parting are wasted, so the stride starts short and grows while the two agree. */
    private static final int SHORTEST_STRIDE = 2;

    private static final int LONGEST_STRIDE = 32;

    @Override
    public List<Ranking> rank(int[] tokens, int from) throws IOException, InterruptedException {
        List<Ranking> rankings = new ArrayList<>();
        int stride = SHORTEST_STRIDE;
        while (from + rankings.size() < tokens.length) {
            int at = from + rankings.size();
            int count = Math.min(stride, tokens.length - at);
            JsonNode reply = generate(tokens, at, count);
            int[] own = ids(reply, count);
            int parting = Arrays.mismatch(own, 0, own.length, tokens, at, at + own.length);
            rankings.addAll(Collections.nCopies(parting < 0 ? own.length : parting, Ranking.AGREED));
            if (parting >= 0) {
                rankings.add(rankingAt(tokens, at + parting, reply, parting));
            }
            stride = parting < 0 ? Math.min(2 * stride, LONGEST_STRIDE) : SHORTEST_STRIDE;
        }
        return rankings;
    }

    private Ranking rankingAt(int[] tokens, int position, JsonNode reply, int offset)
            throws IOException, InterruptedException {
        JsonNode entries = reply.path("completion_probabilities");
        JsonNode entry = entries.path(offset);
        // Drafted tokens and pieces of a character have no entry or an empty one; a request's first token has its own.
        if (entries.size() != reply.path("tokens").size()
                || entry.path("top_logprobs").isEmpty()) {
            entry = generate(tokens, position, 1)
                    .path("completion_probabilities")
                    .path(0);
        }
        if (entry.path("top_logprobs").isEmpty()) {
            // The baseline's own choice is a piece of a character, for which llama.cpp reports nothing.
            return Ranking.AGREED;
        }
        // Whatever ranks above the baseline's own choice was suppressed, as end tokens are at a fixed length.
        double chosen = Ranking.Entry.of(0, entry.path("logprob")).logprob();
        return Ranking.of(
                Stream.concat(Stream.of(entry), entry.path("top_logprobs").valueStream())
                        .map(other -> Ranking.Entry.of(other.path("id").intValue(-1), other.path("logprob")))
                        .filter(other -> other.logprob() <= chosen),
                tokens[position]);
    }

    private JsonNode generate(int[] tokens, int prefixLength, int count) throws IOException, InterruptedException {
        return routes.post(
                "/completion",
                routes.body()
                        .putPOJO("prompt", Arrays.copyOf(tokens, prefixLength))
                        .put("n_predict", count)
                        .put("temperature", 0)
                        .put("n_probs", TOP)
                        .put("return_tokens", true)
                        .put("cache_prompt", true)
                        .put("ignore_eos", suppressEnd));
    }

    private static int[] ids(JsonNode reply, int most) throws IOException {
        int[] ids = reply.path("tokens")
                .valueStream()
                .limit(most)
                .mapToInt(id -> id.intValue(-1))
                .toArray();
        if (ids.length == 0 || Arrays.stream(ids).anyMatch(id -> id < 0)) {
            throw new IOException("/completion gave no token ids");
        }
        return ids;
    }

    @Override
    public ScoringMethod method() {
        return ScoringMethod.STEPPING;
    }
}
