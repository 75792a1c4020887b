package dev.paceproof.dialects.spi;

import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.time.Duration;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A server's routes, as asked about one model.
 *
 * @param scoring whether they are a baseline's, asked to score: only those replies may hold any number of values
 */
public record ModelRoutes(ServerRoutes server, String model, Duration timeout, boolean scoring) {
    public ModelRoutes(ServerRoutes server, String model, Duration timeout) {
        this(server, model, timeout, false);
    }

    public ObjectNode body() {
        return Json.MAPPER.createObjectNode().put("model", model);
    }

    /** A missing node when the reply is not JSON. A status outside 2xx is an exception. */
    public JsonNode post(String path, ObjectNode body) throws IOException, InterruptedException {
        Reply reply = server.post(path, body, timeout);
        if (!reply.ok()) {
            throw new IOException(
                    path + " answered HTTP " + reply.status() + ": " + ErrorText.tidy(ErrorText.inBody(reply.body())));
        }
        return scoring ? reply.jsonOfAnySize() : reply.json();
    }
}
