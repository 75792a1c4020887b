package dev.paceproof.dialects.spi;

import dev.paceproof.evidence.spec.RequestOptions.Api;
import tools.jackson.databind.node.ObjectNode;

/** What a phase wants besides the text. */
public record Wishes(boolean sharesPrefixes, boolean tokenIds, int topLogprobs) {
    /** The two APIs spell this differently. */
    public static void askForLogprobs(ObjectNode body, Api api, int likeliest) {
        if (api == Api.CHAT) {
            body.put("logprobs", true).put("top_logprobs", likeliest);
        } else {
            body.put("logprobs", likeliest);
        }
    }
}
