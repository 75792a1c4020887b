package dev.paceproof.dialects.ollama;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.dialects.DialectContract;
import dev.paceproof.dialects.FakeEngine;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OllamaDialectTest extends DialectContract {
    private static final String RENDERED = "{'_debug_info':{'rendered_template':'<q'}}";
    private static final String POSITION =
            "{'token':'a','logprob':-1,'top_logprobs':[{'token':'a','logprob':-1},{'token':'b','logprob':-4}]}";

    OllamaDialectTest() {
        super(new OllamaDialect());
    }

    @Override
    protected FakeEngine engine() {
        return new FakeEngine()
                .page("/v1/models", "{'data':[{'id':'m:latest','owned_by':'library'}]}")
                .page("/api/version", "{'version':'9.8.7'}")
                .page(
                        "/api/ps",
                        "{'models':[{'name':'other','context_length':9},{'name':'m:latest','context_length':2048}]}")
                .page("/api/chat", RENDERED)
                .route(
                        "/api/generate",
                        request -> request.has("_debug_render_only")
                                ? RENDERED
                                : "{'logprobs':"
                                        + FakeEngine.list(
                                                request.at("/options/num_predict")
                                                        .intValue(),
                                                POSITION) + "}");
    }

    @Override
    protected Set<String> extraFields(Api api) {
        return Set.of();
    }

    @Override
    protected ScoringMethod scoringMethod() {
        return ScoringMethod.STEPPING;
    }

    @Test
    void theContextIsThatOfTheLoadedModel() throws Exception {
        assertThat(dialect.loadedContextTokens(engine().model())).contains(2048);
    }

    @Test
    void onlyADatasetIsWarnedOfItsPrefixCache() {
        assertThat(dialect.warnings(workload(Api.CHAT, "rows.jsonl"), engine()))
                .singleElement()
                .asString()
                .contains("prefix cache");
        assertThat(dialect.warnings(workload(Api.CHAT, null), engine())).isEmpty();
    }
}
