package dev.paceproof.dialects.llamacpp;

import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.RouteTokenizer;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.RequestOptions.Api;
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
    public int[] promptIds(Prompt prompt, RequestOptions options) throws IOException, InterruptedException {
        String text = options.api() == Api.CHAT
                ? text("/apply-template", promptRequest(prompt, options), "prompt")
                : prompt.text();
        return ids(withText(routes.body(), text).put("add_special", true));
    }

    @Override
    protected ObjectNode withText(ObjectNode request, String text) {
        return request.put("content", text).put("add_special", false);
    }
}
