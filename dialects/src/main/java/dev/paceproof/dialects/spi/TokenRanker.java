package dev.paceproof.dialects.spi;

import java.io.IOException;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Ranks ids, and so needs the engine's tokenizer too. */
public non-sealed interface TokenRanker extends Ranker {
    /** How many tokens to list at each position of a prompt: room for the best one behind a model's few end tokens. */
    int PROMPT_TOP = 5;

    /** A ranking for each token from {@code from} on, given all the tokens before it. */
    List<Ranking> rank(int[] tokens, int from) throws IOException, InterruptedException;

    /** The last entries of a list that has one for each position. */
    static List<JsonNode> last(JsonNode list, int count) throws IOException {
        if (!list.isArray() || list.size() < count) {
            throw new IOException("the reply has fewer log-probabilities than the answer has tokens");
        }
        return list.valueStream().skip(list.size() - count).toList();
    }
}
