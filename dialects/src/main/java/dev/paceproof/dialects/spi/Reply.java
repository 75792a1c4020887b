package dev.paceproof.dialects.spi;

import dev.paceproof.evidence.json.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A whole response. */
public record Reply(int status, String body) {
    /** A value of three bytes takes up to 100 in a tree, so a reply within its size limit could still fill the heap. */
    private static final int MAX_VALUES = 4_000_000;

    public boolean ok() {
        return status / 100 == 2;
    }

    /** A missing node when the body is not JSON, or may hold more values than any honest reply but a scoring one. */
    public JsonNode json() {
        boolean tooMany = body.length() > MAX_VALUES
                && body.chars().filter(c -> c == ',' || c == '[' || c == '{').count() > MAX_VALUES;
        return tooMany ? MissingNode.getInstance() : jsonOfAnySize();
    }

    JsonNode jsonOfAnySize() {
        try {
            return Json.MAPPER.readTree(body);
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }
}
