package dev.paceproof.dialects.sglang;

import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.dialects.spi.TokenRanker;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends the whole text to SGLang's {@code /generate}, whose entries are triples of log-probability, id and text. */
record SglangRanker(ModelRoutes routes) implements TokenRanker {
    @Override
    public List<Ranking> rank(int[] tokens, int from) throws IOException, InterruptedException {
        return rank(tokens, from, PROMPT_TOP);
    }

    List<Ranking> rank(int[] tokens, int from, int listed) throws IOException, InterruptedException {
        ObjectNode body = Json.MAPPER
                .createObjectNode()
                .putPOJO("input_ids", tokens)
                .put("return_logprob", true)
                .put("logprob_start_len", from - 1)
                .put("top_logprobs_num", listed);
        body.putObject("sampling_params").put("max_new_tokens", 0).put("temperature", 0);
        JsonNode meta = routes.post("/generate", body).path("meta_info");
        int count = tokens.length - from;
        List<JsonNode> given = TokenRanker.last(meta.path("input_token_logprobs"), count);
        List<JsonNode> top = TokenRanker.last(meta.path("input_top_logprobs"), count);
        List<Ranking> rankings = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            rankings.add(Ranking.of(
                    Stream.concat(top.get(i).valueStream(), Stream.of(given.get(i)))
                            .map(triple -> Ranking.Entry.of(triple.path(1).intValue(-1), triple.path(0))),
                    tokens[from + i]));
        }
        return rankings;
    }

    @Override
    public ScoringMethod method() {
        return ScoringMethod.PROMPT_LOGPROBS;
    }
}
