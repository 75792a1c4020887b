package dev.paceproof.dialects.ollama;

import dev.paceproof.dialects.spi.Detected;
import dev.paceproof.dialects.spi.Discovery;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Ranker;
import dev.paceproof.dialects.spi.ServerRoutes;
import dev.paceproof.dialects.spi.TokenDetails;
import dev.paceproof.evidence.requests.OptionalField;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.requests.Traits.FixedLength;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.evidence.spec.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

public final class OllamaDialect implements EngineDialect {
    private static final Traits TRAITS = new Traits("Ollama", false, FixedLength.NO, 2, List.of(), new TreeMap<>());

    @Override
    public String name() {
        return "ollama";
    }

    @Override
    public Traits traits() {
        return TRAITS;
    }

    @Override
    public Optional<String> program() {
        return Optional.of("ollama");
    }

    @Override
    public Optional<Detected> detect(Discovery server) throws IOException, InterruptedException {
        String version = server.versionAt("/api/version");
        boolean found = version != null && server.versionAt("/version") == null && !server.hasVersionEverywhere();
        return found ? Optional.of(server.detected(version, null)) : Optional.empty();
    }

    /** Its completions accept {@code logprobs}, and never return any. */
    @Override
    public Optional<TokenDetails> tokenDetails(Detected engine, RequestOptions options) {
        return Optional.of(new TokenDetails(false, options.api() == Api.CHAT && engine.atLeast(0, 12, 11)));
    }

    /** Its OpenAI routes cannot change the repeat penalty, {@code top_k} or {@code min_p}. */
    @Override
    public Set<OptionalField> honouredFields(Api api) {
        return Set.of(OptionalField.PRESENCE_PENALTY, OptionalField.FREQUENCY_PENALTY, OptionalField.TOP_P);
    }

    @Override
    public Optional<Ranker> ranker(ModelRoutes routes, RequestOptions options) {
        return Optional.of(new OllamaRanker(routes, options.api(), TRAITS.repeatPenaltyAllowance()));
    }

    /** It settles the length only when it loads a model. */
    @Override
    public Optional<Integer> loadedContextTokens(ModelRoutes routes) throws InterruptedException {
        Set<String> names = Set.of(routes.model(), routes.model() + ":latest");
        try {
            return routes.server()
                    .explore("/api/ps", null, routes.timeout())
                    .json()
                    .path("models")
                    .valueStream()
                    .filter(model -> names.contains(model.path("name").asString("")))
                    .map(model -> model.path("context_length").asInt(0))
                    .filter(tokens -> tokens > 0)
                    .findFirst();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public List<String> warnings(Workload workload, ServerRoutes server) {
        return workload.prompts().dataset() == null
                ? List.of()
                : List.of(
                        "Ollama's prefix cache cannot be turned off, so rows that it has seen before may skip prefill.");
    }
}
