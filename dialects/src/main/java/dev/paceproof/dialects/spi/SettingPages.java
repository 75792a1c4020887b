package dev.paceproof.dialects.spi;

import dev.paceproof.evidence.json.Json;
import tools.jackson.databind.node.ObjectNode;

/** The pages on which a server shows what it resolved. */
@FunctionalInterface
public interface SettingPages {
    /** Empty where the server lacks the page, or fails to give it. */
    String text(String path) throws InterruptedException;

    /** An empty object for anything that is not one. */
    default ObjectNode object(String path) throws InterruptedException {
        return new Reply(200, text(path)).json() instanceof ObjectNode page ? page : Json.MAPPER.createObjectNode();
    }
}
