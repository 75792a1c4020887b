package dev.paceproof.checks.fidelity;

import dev.paceproof.evidence.trial.ScoringMethod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends the whole text as a prompt, and reads vLLM's {@code prompt_logprobs}, which always list the token given. */
record VllmRanker(ScoringRoute route) implements Ranker {
    /** Room for the best token behind a model's few end tokens. */
    static final int TOP = 5;

    @Override
    public List<Ranking> rank(int[] tokens, int from) throws IOException, InterruptedException {
        ObjectNode body = route.body()
                .putPOJO("prompt", tokens)
                .put("max_tokens", 1)
                .put("temperature", 0)
                .put("prompt_logprobs", TOP);
        JsonNode positions =
                route.post("/v1/completions", body).path("choices").path(0).path("prompt_logprobs");
        List<Ranking> rankings = new ArrayList<>();
        for (JsonNode position : ScoringRoute.last(positions, tokens.length - from)) {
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
