package dev.paceproof.load.stream;

import dev.paceproof.evidence.requests.TokenChoice;
import dev.paceproof.evidence.requests.TokenChoice.Alternative;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Reads log-probabilities in the chat API's shape or the completions API's. */
final class Logprobs {
    private static final int MAX_ALTERNATIVES = 128;
    /** What the OpenAI API gives for a probability of zero, which JSON cannot hold as a logarithm. */
    private static final double IMPOSSIBLE = -9999;

    private Logprobs() {}

    static List<TokenChoice> choices(JsonNode logprobs) {
        List<TokenChoice> choices = new ArrayList<>();
        for (JsonNode entry : EventTree.elements(logprobs.path("content"))) {
            add(choices, entry.path("token"), entry.path("logprob"), entry.path("top_logprobs"));
        }
        JsonNode tokens = logprobs.path("tokens");
        if (choices.isEmpty()) {
            for (int i = 0; i < tokens.size(); i++) {
                add(
                        choices,
                        tokens.path(i),
                        logprobs.path("token_logprobs").path(i),
                        logprobs.path("top_logprobs").path(i));
            }
        }
        return choices;
    }

    private static void add(List<TokenChoice> choices, JsonNode token, JsonNode logprob, JsonNode likeliest) {
        List<Alternative> top = alternatives(likeliest);
        // A token that speculation accepted has no alternatives, and a placeholder of 0.0 for its own value.
        if (token.isString() && logprob.isNumber() && !top.isEmpty()) {
            if (value(logprob) > top.getFirst().logprob()) {
                // The completions shape is keyed by text, so a worse token with the same text can overwrite the best.
                top.addFirst(new Alternative(token.stringValue(), value(logprob)));
            }
            choices.add(new TokenChoice(token.stringValue(), value(logprob), List.copyOf(top)));
        }
    }

    private static List<Alternative> alternatives(JsonNode likeliest) {
        List<Alternative> top = new ArrayList<>();
        for (JsonNode entry : EventTree.elements(likeliest)) {
            if (entry.path("logprob").isNumber()) {
                top.add(new Alternative(EventTree.text(entry.path("token")), value(entry.path("logprob"))));
            }
        }
        for (Map.Entry<String, JsonNode> entry : likeliest.properties()) {
            if (entry.getValue().isNumber()) {
                top.add(new Alternative(entry.getKey(), value(entry.getValue())));
            }
        }
        top.sort(Comparator.comparingDouble(Alternative::logprob).reversed());
        return top.subList(0, Math.min(top.size(), MAX_ALTERNATIVES));
    }

    private static double value(JsonNode number) {
        return Math.clamp(number.doubleValue(IMPOSSIBLE), IMPOSSIBLE, 0);
    }
}
