package dev.paceproof.evidence.requests;

import dev.paceproof.evidence.json.Json;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** A field that Paceproof adds to requests of its own accord, and that some servers refuse or ignore. Its word is its name on the wire. */
public enum OptionalField {
    STREAM_OPTIONS,
    IGNORE_EOS,
    CACHE_SALT,
    CACHE_PROMPT,
    PRESENCE_PENALTY,
    FREQUENCY_PENALTY,
    REPETITION_PENALTY,
    /** The same as the last, under another engine's name for it. */
    REPEAT_PENALTY,
    TOP_K,
    TOP_P,
    MIN_P;

    /** Either keeps a request from reusing another's prefix. */
    public static final Set<OptionalField> CACHE_SWITCHES = Set.of(CACHE_SALT, CACHE_PROMPT);

    public String word() {
        return Json.word(this);
    }

    /** For a penalty or a filter, the value at which it changes nothing. */
    public Optional<JsonNode> neutral() {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (this) {
            case PRESENCE_PENALTY, FREQUENCY_PENALTY, MIN_P -> Optional.of(nodes.numberNode(0.0));
            case REPETITION_PENALTY, REPEAT_PENALTY, TOP_P -> Optional.of(nodes.numberNode(1.0));
            case TOP_K -> Optional.of(nodes.numberNode(-1));
            case STREAM_OPTIONS, IGNORE_EOS, CACHE_SALT, CACHE_PROMPT -> Optional.empty();
        };
    }
}
