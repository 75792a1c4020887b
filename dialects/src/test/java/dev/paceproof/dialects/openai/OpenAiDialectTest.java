package dev.paceproof.dialects.openai;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.dialects.DialectContract;
import dev.paceproof.dialects.FakeEngine;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OpenAiDialectTest extends DialectContract {
    OpenAiDialectTest() {
        super(new OpenAiDialect());
    }

    /** One that has borrowed vLLM's routes, and says nothing of its context. */
    @Override
    protected FakeEngine engine() {
        return new FakeEngine()
                .page("/v1/models", "{'data':[{'id':'m','owned_by':'someone'}]}")
                .page("/version", "{'version':'9.8.7'}")
                .tokenizing("/", "prompt")
                .route(
                        "/v1/completions",
                        request -> "{'choices':[{'prompt_logprobs':"
                                + FakeEngine.list(
                                        request.path("prompt").size(), "{'97':{'logprob':-1},'98':{'logprob':-4}}")
                                + "}]}");
    }

    @Override
    protected Set<String> extraFields(Api api) {
        return Set.of("ignore_eos");
    }

    @Override
    protected ScoringMethod scoringMethod() {
        return ScoringMethod.PROMPT_LOGPROBS;
    }

    @Test
    void aTokenizerBorrowedFromLlamaCppServesToo() throws Exception {
        FakeEngine engine = new FakeEngine()
                .route(
                        "/tokenize",
                        request -> FakeEngine.tokens(request.path("content").asString("")));

        assertThat(dialect.tokenizer(engine.model()).orElseThrow().tokenize("a"))
                .containsExactly('a');
    }
}
