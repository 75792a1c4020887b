package dev.paceproof.load.dialect;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.load.http.Reply;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.stream.ErrorText;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The server's own tokenizer. Each call is a request, and blocks. */
public final class Tokenizer {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    /** Extra body fields that change the rendered prompt. */
    private static final List<String> TEMPLATE_FIELDS = List.of(
            "chat_template",
            "chat_template_kwargs",
            "tools",
            "add_generation_prompt",
            "continue_final_message",
            "add_special_tokens");

    private final Server server;
    private final String dialect;
    private final String model;

    private Tokenizer(Server server, Capabilities capabilities) {
        this.server = server;
        this.dialect = capabilities.dialect();
        this.model = capabilities.model();
    }

    public static Optional<Tokenizer> of(Server server, Capabilities capabilities) {
        return capabilities.tokenizer() ? Optional.of(new Tokenizer(server, capabilities)) : Optional.empty();
    }

    /** The text alone, with no start or end token added. */
    public int[] tokenize(String text) throws IOException, InterruptedException {
        return ids(body(dialect, model, text));
    }

    /** What the server feeds the model for this prompt, chat template and start token included. */
    public int[] promptIds(Prompt prompt, RequestOptions options) throws IOException, InterruptedException {
        boolean llama = dialect.equals("llama_cpp");
        ObjectNode request = Json.MAPPER.createObjectNode().put("model", model);
        if (options.api() == Api.CHAT) {
            request.set("messages", Json.MAPPER.valueToTree(prompt.messages()));
        } else {
            request.put("prompt", prompt.text());
        }
        TEMPLATE_FIELDS.stream()
                .filter(field -> options.extraBody().containsKey(field))
                .forEach(field -> request.set(field, options.extraBody().get(field)));
        if (!llama) {
            return ids(request);
        }
        String text = options.api() == Api.CHAT ? string("/apply-template", request, "prompt") : prompt.text();
        return ids(body(dialect, model, text).put("add_special", true));
    }

    public String detokenize(int[] ids) throws IOException, InterruptedException {
        ObjectNode request = Json.MAPPER.createObjectNode().put("model", model).putPOJO("tokens", ids);
        if (dialect.equals("sglang")) {
            request.put("skip_special_tokens", false);
        }
        return string(route(dialect, "detokenize"), request, "content", "prompt", "text");
    }

    static String route(String dialect, String name) {
        return (dialect.equals("sglang") ? "/v1/" : "/") + name;
    }

    /** An unknown server gets the fields of both llama.cpp and vLLM. */
    static ObjectNode body(String dialect, String model, String text) {
        ObjectNode body = Json.MAPPER.createObjectNode().put("model", model);
        if (dialect.equals("llama_cpp") || dialect.equals("openai")) {
            body.put("content", text).put("add_special", false);
        }
        if (!dialect.equals("llama_cpp")) {
            body.put("prompt", text).put("add_special_tokens", false);
        }
        return body;
    }

    static boolean isIds(JsonNode tokens) {
        return tokens.isArray() && !tokens.isEmpty() && tokens.valueStream().allMatch(JsonNode::isInt);
    }

    private int[] ids(ObjectNode request) throws IOException, InterruptedException {
        String path = route(dialect, "tokenize");
        JsonNode tokens = call(path, request).path("tokens");
        if (!(isIds(tokens) || (tokens.isArray() && tokens.isEmpty()))) {
            throw new IOException(path + " gave no list of token ids");
        }
        return tokens.valueStream().mapToInt(JsonNode::intValue).toArray();
    }

    private String string(String path, ObjectNode request, String... fields) throws IOException, InterruptedException {
        JsonNode reply = call(path, request);
        return Arrays.stream(fields)
                .flatMap(field -> reply.path(field).stringValueOpt().stream())
                .findFirst()
                .orElseThrow(() -> new IOException(path + " gave no text"));
    }

    private JsonNode call(String path, ObjectNode request) throws IOException, InterruptedException {
        Reply reply = server.post(path, request, TIMEOUT);
        if (!reply.ok()) {
            throw new IOException(
                    path + " answered HTTP " + reply.status() + ": " + ErrorText.tidy(ErrorText.inBody(reply.body())));
        }
        return reply.json();
    }
}
