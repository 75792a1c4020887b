package dev.paceproof.dialects.spi;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The pages from which dialects recognize a server. Each is asked for once, however many dialects read it. */
public final class Discovery {
    private static final int MAX_NAME_CHARS = 1024;

    @FunctionalInterface
    public interface Pages {
        /** A missing node where the server lacks the route, however it shows that. */
        JsonNode get(String path) throws IOException, InterruptedException;
    }

    private final Pages pages;
    private final Map<String, JsonNode> read = new HashMap<>();
    private final JsonNode card;
    private final List<String> models;

    /** The model's card is the one with this name, or else the first. */
    public Discovery(Pages pages, @Nullable String model) throws IOException, InterruptedException {
        this.pages = pages;
        JsonNode cards = pages.get("/v1/models").path("data");
        models = cards.valueStream()
                .flatMap(each -> Stream.ofNullable(text(each.path("id"))))
                .toList();
        this.card = cards.valueStream()
                .filter(each -> model != null && model.equals(text(each.path("id"))))
                .findFirst()
                .orElse(cards.path(0));
    }

    /** A missing node where the server lacks the route. */
    public JsonNode page(String path) throws IOException, InterruptedException {
        JsonNode page = read.get(path);
        if (page == null) {
            page = pages.get(path);
            read.put(path, page);
        }
        return page;
    }

    public @Nullable String model() {
        return text(card.path("id"));
    }

    /** Every model that it lists. */
    public List<String> models() {
        return models;
    }

    public boolean ownedBy(String owner) {
        return owner.equals(text(card.path("owned_by")));
    }

    /** As the model's card gives it. */
    public @Nullable Integer contextTokens() {
        return positive(card.path("max_model_len"));
    }

    public @Nullable String versionAt(String path) throws IOException, InterruptedException {
        return text(page(path).path("version"));
    }

    /** No engine has a version on both of these paths, so such a server has one on every path, and it says nothing. */
    public boolean hasVersionEverywhere() throws IOException, InterruptedException {
        return page("/props").has("version") && page("/server_info").has("version");
    }

    public Detected detected(@Nullable String version, @Nullable Integer contextTokens) {
        return new Detected(version, contextTokens, ownedBy("paceproof-simulator"));
    }

    /** Null unless it is text of a sensible length. */
    public static @Nullable String text(JsonNode node) {
        return node.stringValueOpt()
                .filter(text -> !text.isEmpty() && text.length() <= MAX_NAME_CHARS)
                .orElse(null);
    }

    public static @Nullable Integer positive(JsonNode node) {
        return node.isInt() && node.intValue() > 0 ? node.intValue() : null;
    }
}
