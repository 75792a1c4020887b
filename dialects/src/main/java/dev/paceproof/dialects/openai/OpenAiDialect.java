package dev.paceproof.dialects.openai;

import dev.paceproof.dialects.spi.AnswerRanker;
import dev.paceproof.dialects.spi.Detected;
import dev.paceproof.dialects.spi.Discovery;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Ranker;
import dev.paceproof.dialects.spi.RouteTokenizer;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.dialects.vllm.VllmAnswerRanker;
import dev.paceproof.dialects.vllm.VllmRanker;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.requests.Traits.FixedLength;
import dev.paceproof.evidence.spec.RequestOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** Takes any server. Many borrow their extra routes from vLLM or llama.cpp, so those are tried. */
public final class OpenAiDialect implements EngineDialect {
    private static final Traits TRAITS =
            new Traits("an OpenAI-compatible server", false, FixedLength.UNKNOWN, 0, List.of(), new TreeMap<>());

    @Override
    public String name() {
        return "openai";
    }

    @Override
    public Traits traits() {
        return TRAITS;
    }

    @Override
    public Optional<Detected> detect(Discovery server) throws IOException, InterruptedException {
        String version = server.hasVersionEverywhere() ? null : server.versionAt("/version");
        return Optional.of(server.detected(version, server.contextTokens()));
    }

    /** It is sent the fields of both engines. */
    @Override
    public Optional<Tokenizer> tokenizer(ModelRoutes routes) {
        return Optional.of(new RouteTokenizer(routes, "/") {
            @Override
            protected ObjectNode withText(ObjectNode request, String text) {
                return super.withText(request.put("content", text).put("add_special", false), text);
            }
        });
    }

    @Override
    public Optional<Ranker> ranker(ModelRoutes routes, RequestOptions options) {
        return Optional.of(new VllmRanker(routes));
    }

    @Override
    public Optional<AnswerRanker> answerRanker(ModelRoutes routes, AnswerRanker.Pieces pieces) {
        return Optional.of(new VllmAnswerRanker(routes));
    }
}
