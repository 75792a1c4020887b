package dev.paceproof.dialects.spi;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@code tokenize} and {@code detokenize} routes in their commonest form. A dialect overrides what differs. */
public class RouteTokenizer implements Tokenizer {
    /** Extra body fields that change the rendered prompt. */
    private static final List<String> TEMPLATE_FIELDS = List.of(
            "chat_template",
            "chat_template_kwargs",
            "tools",
            "add_generation_prompt",
            "continue_final_message",
            "add_special_tokens");

    /** Those that change it through the engine's own code. */
    private static final List<String> RENDERING_FIELDS = List.of(
            "reasoning_effort",
            "reasoning",
            "thinking",
            "tool_choice",
            "parallel_tool_calls",
            "documents",
            "response_format");

    private final ModelRoutes routes;
    private final String prefix;

    /** The prefix comes before both routes' names, and ends in a slash. */
    public RouteTokenizer(ModelRoutes routes, String prefix) {
        this.routes = routes;
        this.prefix = prefix;
    }

    @Override
    public final int[] tokenize(String text) throws IOException, InterruptedException {
        return ids(withText(routes.body(), text));
    }

    @Override
    public final int[] promptIds(Prompt prompt, RequestOptions options) throws IOException, InterruptedException {
        return render(promptRequest(prompt, options));
    }

    @Override
    public final int[] renderedIds(Prompt prompt, RequestOptions options) throws IOException, InterruptedException {
        ObjectNode request = promptRequest(prompt, options);
        if (options.api() == Api.CHAT) {
            Stream.concat(RENDERING_FIELDS.stream(), Stream.of("messages"))
                    .filter(options.extraBody()::containsKey)
                    .forEach(field -> request.set(field, options.extraBody().get(field)));
        }
        return render(request.removeNulls());
    }

    /** The ids of a request's {@code messages} or {@code prompt}. */
    protected int[] render(ObjectNode request) throws IOException, InterruptedException {
        return ids(request);
    }

    @Override
    public final String detokenize(int[] ids) throws IOException, InterruptedException {
        return text(prefix + "detokenize", withIds(routes.body(), ids), "content", "prompt", "text");
    }

    /** Completes a request to tokenize the text alone. */
    protected ObjectNode withText(ObjectNode request, String text) {
        return request.put("prompt", text).put("add_special_tokens", false);
    }

    /** Completes a request to spell the ids, special ones included. */
    protected ObjectNode withIds(ObjectNode request, int[] ids) {
        return request.putPOJO("tokens", ids);
    }

    private ObjectNode promptRequest(Prompt prompt, RequestOptions options) {
        ObjectNode request = routes.body();
        if (options.api() == Api.CHAT) {
            request.set("messages", Json.MAPPER.valueToTree(prompt.messagesOnTheWire()));
        } else {
            request.put("prompt", prompt.text());
        }
        TEMPLATE_FIELDS.stream()
                .filter(field -> options.extraBody().containsKey(field))
                .forEach(field -> request.set(field, options.extraBody().get(field)));
        return request;
    }

    protected final int[] ids(ObjectNode request) throws IOException, InterruptedException {
        String path = prefix + "tokenize";
        JsonNode tokens = routes.post(path, request).path("tokens");
        if (!tokens.isArray() || !tokens.valueStream().allMatch(JsonNode::isInt)) {
            throw new IOException(path + " gave no list of token ids");
        }
        return tokens.valueStream().mapToInt(JsonNode::intValue).toArray();
    }

    /** The first of these fields that the reply has. */
    protected final String text(String path, ObjectNode request, String... fields)
            throws IOException, InterruptedException {
        JsonNode reply = routes.post(path, request);
        return Arrays.stream(fields)
                .flatMap(field -> reply.path(field).stringValueOpt().stream())
                .findFirst()
                .orElseThrow(() -> new IOException(path + " gave no text"));
    }
}
