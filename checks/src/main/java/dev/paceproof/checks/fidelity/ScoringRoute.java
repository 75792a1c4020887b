package dev.paceproof.checks.fidelity;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.http.Reply;
import dev.paceproof.load.http.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Posts scoring requests to the baseline. */
record ScoringRoute(Server server, String model, Duration timeout) {
    ObjectNode body() {
        return Json.MAPPER.createObjectNode().put("model", model);
    }

    JsonNode post(String path, ObjectNode body) throws IOException, InterruptedException {
        Reply reply = server.post(path, body, timeout);
        if (!reply.ok()) {
            throw new IOException(
                    path + " answered HTTP " + reply.status() + ": " + Format.shortened(reply.body(), 300));
        }
        return reply.json();
    }

    /** The last entries of a list that has one for each position. */
    static List<JsonNode> last(JsonNode list, int count) throws IOException {
        if (!list.isArray() || list.size() < count) {
            throw new IOException("the reply has fewer log-probabilities than the answer has tokens");
        }
        return list.valueStream().skip(list.size() - count).toList();
    }
}
