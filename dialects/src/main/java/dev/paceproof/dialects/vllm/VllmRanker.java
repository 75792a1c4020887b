package dev.paceproof.dialects.vllm;

import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.dialects.spi.TokenRanker;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends the whole text as a prompt, and reads vLLM's {@code prompt_logprobs}, which always list the token given. */
public record VllmRanker(ModelRoutes routes) implements TokenRanker {

    @Override
    public List<Ranking> rank(int[] tokens, int from) throws IOException, InterruptedException {
        return rank(tokens, from, PROMPT_TOP);
    }

    List<Ranking> rank(int[] tokens, int from, int listed) throws IOException, InterruptedException {
        ObjectNode body = routes.body()
                .putPOJO("prompt", tokens)
                .put("max_tokens", 1)
                .put("temperature", 0)
                .put("prompt_logprobs", listed);
        JsonNode positions =
                routes.post("/v1/completions", body).path("choices").path(0).path("prompt_logprobs");
        List<Ranking> rankings = new ArrayList<>();
        for (JsonNode position : TokenRanker.last(positions, tokens.length - from)) {
            rankings.add(Ranking.of(
                    position.propertyStream()
                            .filter(entry -> entry.getKey().matches("\\d{1,10}"))
                            .map(entry -> Ranking.Entry.of(
                                    (int) Long.parseLong(entry.getKey()),
                                    entry.getValue().path("logprob"))),
                    tokens[from + rankings.size()]));
        }
        return rankings;
    }

    @Override
    public ScoringMethod method() {
        return ScoringMethod.PROMPT_LOGPROBS;
    }
}
