package dev.paceproof.dialects.vllm;

import dev.paceproof.dialects.spi.AnswerRanker;
import dev.paceproof.dialects.spi.ListLimit;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.dialects.spi.Stepping;
import dev.paceproof.dialects.spi.TokenRanker;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads {@code prompt_logprobs} for the positions near a text's start, and steps through the rest on the prefix cache.
 * That field covers the whole prompt, so on a long one its reply takes tens of megabytes, and its logits can take all of
 * a GPU's spare memory.
 */
public final class VllmAnswerRanker implements AnswerRanker {
    /** The reply is then at most 1.6 MB for margins, and 5.5 MB for distributions. */
    static final int MOST_PROMPT_POSITIONS = 4096;

    private static final String LABEL = "token_id:";

    /** A restart sends the whole prompt again, and computes it again where the prefix cache is off. */
    private static final int GREEDY_STRIDE = 32;

    private static final int SAMPLED_STRIDE = 4;

    private final ModelRoutes routes;
    private final ListLimit limit = new ListLimit();

    public VllmAnswerRanker(ModelRoutes routes) {
        this.routes = routes;
    }

    @Override
    public List<Ranking> rank(int[] tokens, int from, boolean distributions) throws IOException, InterruptedException {
        List<Ranking> rankings = new ArrayList<>();
        if (from < MOST_PROMPT_POSITIONS) {
            int[] start = Arrays.copyOf(tokens, Math.min(tokens.length, MOST_PROMPT_POSITIONS));
            rankings.addAll(limit.ask(
                    distributions ? DISTRIBUTION_TOP : TokenRanker.PROMPT_TOP,
                    count -> new VllmRanker(routes)
                            .rank(start, from, count).stream()
                                    .map(ranking -> ranking.limitedTo(count))
                                    .toList()));
        }
        for (Ranking ranking : Stepping.rank(
                tokens,
                from + rankings.size(),
                distributions ? SAMPLED_STRIDE : GREEDY_STRIDE,
                distributions,
                (length, count) -> steps(continuation(tokens, length, count)))) {
            rankings.add(exact(ranking, tokens, from + rankings.size()));
        }
        return rankings;
    }

    /** A token that is the only one allowed is reported with its log-probability from before that. */
    private Ranking exact(Ranking ranking, int[] tokens, int position) throws IOException, InterruptedException {
        int emitted = tokens[position];
        if (ranking.lists(emitted)) {
            return ranking;
        }
        return steps(continuation(tokens, position, 1).putPOJO("allowed_token_ids", List.of(emitted))).stream()
                .flatMap(step -> step.listed().stream())
                .filter(entry -> entry.id() == emitted)
                .findFirst()
                .map(entry -> new Ranking(ranking.top(), entry.logprob()))
                .orElse(ranking);
    }

    private ObjectNode continuation(int[] tokens, int prefixLength, int count) {
        return routes.body()
                .putPOJO("prompt", Arrays.copyOf(tokens, prefixLength))
                .put("max_tokens", count)
                .put("temperature", 0)
                .put("repetition_penalty", 1)
                .put("return_tokens_as_token_ids", true);
    }

    private List<Stepping.Step> steps(ObjectNode request) throws IOException, InterruptedException {
        JsonNode logprobs = limit.ask(
                        DISTRIBUTION_TOP, count -> routes.post("/v1/completions", request.put("logprobs", count)))
                .at("/choices/0/logprobs");
        List<Stepping.Step> steps = new ArrayList<>();
        for (JsonNode token : logprobs.path("tokens")) {
            List<Ranking.Entry> listed = new ArrayList<>();
            for (Map.Entry<String, JsonNode> entry :
                    logprobs.path("top_logprobs").path(steps.size()).properties()) {
                listed.add(Ranking.Entry.of(id(entry.getKey()), entry.getValue()));
            }
            if (listed.isEmpty()) {
                throw new IOException("a position came with no log-probabilities");
            }
            steps.add(new Stepping.Step(id(token.asString("")), listed));
        }
        return steps;
    }

    private static int id(String label) throws IOException {
        if (!label.matches(LABEL + "\\d{1,9}")) {
            throw new IOException("/v1/completions did not name its tokens by their ids");
        }
        return Integer.parseInt(label.substring(LABEL.length()));
    }

    @Override
    public ScoringMethod method() {
        return ScoringMethod.PROMPT_LOGPROBS;
    }
}
