package dev.paceproof.dialects.vllm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.dialects.DialectContract;
import dev.paceproof.dialects.FakeEngine;
import dev.paceproof.dialects.spi.Detected;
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
    void anOldReleaseGivesNoIds() {
        assertThat(dialect.tokenDetails(new Detected("0.10.1", null, false), options(Api.CHAT)))
                .contains(new TokenDetails(false, true));
    }
}
