package dev.paceproof.dialects.llamacpp;

import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.RouteTokenizer;
import java.io.IOException;
import tools.jackson.databind.node.ObjectNode;

/** Its route takes text only, so a chat is rendered first. It adds a start token only when asked. */
final class LlamaCppTokenizer extends RouteTokenizer {
    private final ModelRoutes routes;

    LlamaCppTokenizer(ModelRoutes routes) {
        super(routes, "/");
        this.routes = routes;
    }

    @Override
    protected int[] render(ObjectNode request) throws IOException, InterruptedException {
        String text = request.has("messages")
                ? text("/apply-template", request, "prompt")
                : request.path("prompt").asString("");
        return ids(withText(routes.body(), text).put("add_special", true));
    }

    @Override
    protected ObjectNode withText(ObjectNode request, String text) {
        return request.put("content", text).put("add_special", false);
    }
}
