package dev.paceproof.dialects;

import dev.paceproof.dialects.spi.Discovery;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Reply;
import dev.paceproof.dialects.spi.ServerRoutes;
import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Handwritten replies, with single quotes for double. Its model is a toy: a token is a character, whose code is its id,
 * and every prompt renders as {@code <} and its text. It always prefers {@code a}, and puts {@code b} 3 behind.
 */
public final class FakeEngine implements ServerRoutes {
    private final Map<String, Function<JsonNode, String>> routes = new HashMap<>();
    private final Set<String> refused = new HashSet<>();

    public FakeEngine page(String path, String reply) {
        return route(path, _ -> reply);
    }

    public FakeEngine route(String path, Function<JsonNode, String> reply) {
        routes.put(path, reply);
        return this;
    }

    public FakeEngine refusing(String field) {
        refused.add(field);
        return this;
    }

    boolean hasRouteEndingIn(String name) {
        return routes.keySet().stream().anyMatch(path -> path.endsWith(name));
    }

    /** The same routes, which all give this reply. */
    FakeEngine answering(String reply) {
        routes.replaceAll((_, _) -> _ -> reply);
        return this;
    }

    /** The routes of vLLM's form, which add a start token unless told not to. */
    public FakeEngine tokenizing(String prefix, String textField) {
        return route(prefix + "tokenize", request -> {
                    String text = request.has("messages")
                            ? request.at("/messages/0/content").asString()
                            : request.path("prompt").asString();
                    return tokens((request.path("add_special_tokens").asBoolean(true) ? "<" : "") + text);
                })
                .route(
                        prefix + "detokenize",
                        request -> "{'" + textField + "':'" + spelt(request.path("tokens")) + "'}");
    }

    public static String tokens(String text) {
        return "{'tokens':" + Arrays.toString(text.chars().toArray()) + "}";
    }

    public static String spelt(JsonNode ids) {
        return ids.valueStream().map(id -> Character.toString(id.intValue())).collect(Collectors.joining());
    }

    public static String list(int count, String entry) {
        return Collections.nCopies(count, entry).toString();
    }

    public Discovery discovery() throws IOException, InterruptedException {
        return new Discovery(path -> explore(path, null, Duration.ZERO).json(), null);
    }

    public ModelRoutes model() {
        return new ModelRoutes(this, "m", Duration.ZERO);
    }

    @Override
    public Reply post(String path, Object jsonBody, Duration timeout) {
        return explore(path, jsonBody, timeout);
    }

    @Override
    public Reply explore(String path, @Nullable Object jsonBody, Duration timeout) {
        Function<JsonNode, String> route = routes.get(path);
        JsonNode request = Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(jsonBody));
        return route == null
                ? new Reply(404, "")
                : new Reply(200, route.apply(request).replace('\'', '"'));
    }

    @Override
    public boolean refuses(String field) {
        return refused.contains(field);
    }
}
