package dev.paceproof.dialects.spi;

import dev.paceproof.evidence.json.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A whole response. */
public record Reply(int status, String body) {
    public boolean ok() {
        return status / 100 == 2;
    }

    /** A missing node when the body is not JSON. */
    public JsonNode json() {
        try {
            return Json.MAPPER.readTree(body);
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }
}
