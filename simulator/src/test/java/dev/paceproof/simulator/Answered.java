package dev.paceproof.simulator;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** A whole chat reply in vLLM's dialect, with its ids. */
record Answered(JsonNode reply) {
    static Answered by(String flags, String fields) throws Exception {
        try (var client = Client.instant(flags)) {
            return by(client, fields);
        }
    }

    static Answered by(Client client, String fields) throws Exception {
        return new Answered(client.chat("'return_token_ids':true," + fields));
    }

    /** The field that replaces the usual question. */
    static String asking(String question) {
        return "'messages':[{'role':'user','content':'" + question + "'}]";
    }

    String content() {
        return reply.requiredAt("/choices/0/message/content").asString();
    }

    List<Integer> ids() {
        return Client.ids(reply.requiredAt("/choices/0/token_ids"));
    }

    List<Integer> promptIds() {
        return Client.ids(reply.required("prompt_token_ids"));
    }

    JsonNode entries() {
        return reply.requiredAt("/choices/0/logprobs/content");
    }

    int cachedTokens() {
        return reply.requiredAt("/usage/prompt_tokens_details/cached_tokens").asInt();
    }

    /** The share of these tokens, put after the prompt, that the server ranks first. */
    double agreement(Client server, List<Integer> tokens) throws Exception {
        var all = new ArrayList<>(promptIds());
        int first = all.size();
        all.addAll(tokens);
        JsonNode positions = server.post("/v1/completions", "{'prompt':" + all + ",'max_tokens':1,'prompt_logprobs':0}")
                .at("/choices/0/prompt_logprobs");
        return IntStream.range(first, all.size())
                .map(at -> positions
                                        .requiredAt("/" + at + "/" + all.get(at) + "/rank")
                                        .asInt()
                                == 1
                        ? 1
                        : 0)
                .average()
                .orElseThrow();
    }
}
