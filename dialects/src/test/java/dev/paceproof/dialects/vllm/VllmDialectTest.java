package dev.paceproof.dialects.vllm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.dialects.DialectContract;
import dev.paceproof.dialects.FakeEngine;
import dev.paceproof.dialects.spi.Detected;
import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.dialects.spi.TokenDetails;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class VllmDialectTest extends DialectContract {
    VllmDialectTest() {
        super(new VllmDialect());
    }

    @Override
    protected FakeEngine engine() {
        return new FakeEngine()
                .page("/v1/models", "{'data':[{'id':'m','owned_by':'vllm','max_model_len':4096}]}")
                .page("/version", "{'version':'9.8.7'}")
                .tokenizing("/", "prompt")
                .route(
                        "/v1/completions",
                        request -> "{'choices':[{'prompt_logprobs':"
                                + FakeEngine.list(
                                        request.path("prompt").size(), "{'98':{'logprob':-4},'97':{'logprob':-1}}")
                                + "}]}");
    }

    @Override
    protected Set<String> extraFields(Api api) {
        return Set.of("ignore_eos", "cache_salt", "continuous_usage_stats", "return_token_ids");
    }

    @Override
    protected List<String> lengthRefusals() {
        return List.of(
                "This model's maximum context length is 512 tokens. However, your request has 700 input tokens.",
                "The decoder prompt (length 700) is longer than the maximum model length of 512.");
    }

    @Override
    protected Map<String, String> settingPages() {
        return Map.of("/metrics", "vllm:num_requests_running{engine='0'} 3\nvllm:cache_config_info{size='16'} 1.0\n");
    }

    @Override
    protected ScoringMethod scoringMethod() {
        return ScoringMethod.PROMPT_LOGPROBS;
    }

    @Override
    protected List<String> fakingSwitches() {
        return List.of("--speculative-config {\"rejection_sample_method\": \"synthetic\"}");
    }

    @Override
    protected List<String> honestSwitches() {
        return List.of("--speculative-config {\"rejection_sample_method\": \"strict\"}");
    }

    @Test
    void aLongPromptIsNeverAskedForItsLogprobs() throws Exception {
        FakeEngine engine = engine().route("/v1/completions", request -> {
            assertThat(request.has("prompt_logprobs")).isFalse();
            int count = request.path("max_tokens").intValue();
            String own = request.has("allowed_token_ids") ? "99" : "97";
            String listed = "{'token_id:97':-1,'token_id:98':-4" + (own.equals("99") ? ",'token_id:99':-9}" : "}");
            return "{'choices':[{'logprobs':{'tokens':" + FakeEngine.list(count, "'token_id:" + own + "'")
                    + ",'top_logprobs':" + FakeEngine.list(count, listed) + "}}]}";
        });
        int[] tokens = ("q".repeat(128_000) + "abca").chars().toArray();
        assertThat(dialect.answerRanker(engine.model(), Character::toString)
                        .orElseThrow()
                        .rank(tokens, 128_000, false))
                .extracting(Ranking::emittedLogprob)
                .containsExactly(-1.0, -4.0, -9.0, -1.0);
    }

    @Test
    void anOldReleaseGivesNoIds() {
        assertThat(dialect.tokenDetails(new Detected("0.10.1", null, false), options(Api.CHAT)))
                .contains(new TokenDetails(false, true));
    }
}
