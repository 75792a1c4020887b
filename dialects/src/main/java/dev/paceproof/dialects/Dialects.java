package dev.paceproof.dialects;

import dev.paceproof.dialects.llamacpp.LlamaCppDialect;
import dev.paceproof.dialects.ollama.OllamaDialect;
import dev.paceproof.dialects.openai.OpenAiDialect;
import dev.paceproof.dialects.sglang.SglangDialect;
import dev.paceproof.dialects.spi.Detected;
import dev.paceproof.dialects.spi.Discovery;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.ServerRoutes;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.dialects.tensorrtllm.TensorRtLlmDialect;
import dev.paceproof.dialects.vllm.VllmDialect;
import dev.paceproof.evidence.requests.Capabilities;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The one list of engines. */
public final class Dialects {
    /** The first that recognizes a server has it, and the last recognizes any. */
    public static final List<EngineDialect> ALL = List.of(
            new TensorRtLlmDialect(),
            new LlamaCppDialect(),
            new SglangDialect(),
            new VllmDialect(),
            new OllamaDialect(),
            new OpenAiDialect());

    private static final Duration TOKENIZER_TIMEOUT = Duration.ofSeconds(60);

    /** A server's dialect, and what the server says of itself. */
    public record Match(EngineDialect dialect, Detected detected) {}

    private Dialects() {}

    public static Match detect(Discovery server) throws IOException, InterruptedException {
        for (EngineDialect dialect : ALL) {
            Optional<Detected> detected = dialect.detect(server);
            if (detected.isPresent()) {
                return new Match(dialect, detected.get());
            }
        }
        throw new IllegalStateException("the last dialect must recognize any server");
    }

    /** The dialect of a server that no other recognizes. */
    public static EngineDialect plain() {
        return ALL.getLast();
    }

    /** For a server that this process has probed. Stored evidence may name a dialect of a later release. */
    public static EngineDialect of(Capabilities engine) {
        return ALL.stream()
                .filter(dialect -> dialect.name().equals(engine.dialect()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no dialect is named " + engine.dialect()));
    }

    /** With the ids that a stream can list at its end. A bench and judge 1 do not ask for those. */
    public static Capabilities withIdsAtTheEnd(Capabilities engine) {
        return new Capabilities(
                engine.dialect(),
                engine.version(),
                engine.model(),
                engine.contextTokens(),
                engine.tokenizer(),
                engine.tokenIds() || of(engine).givesIdsAtTheEnd(),
                engine.logprobs(),
                engine.simulated(),
                engine.traits());
    }

    /** Nothing unless probing found that it works. */
    public static Optional<Tokenizer> tokenizer(ServerRoutes server, Capabilities engine) {
        return engine.tokenizer()
                ? of(engine).tokenizer(new ModelRoutes(server, engine.model(), TOKENIZER_TIMEOUT))
                : Optional.empty();
    }
}
