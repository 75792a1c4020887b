package dev.paceproof.dialects.sglang;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.dialects.DialectContract;
import dev.paceproof.dialects.FakeEngine;
import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.FirstReleaseTraits;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class SglangDialectTest extends DialectContract {
    SglangDialectTest() {
        super(new SglangDialect());
    }

    @Override
    protected FakeEngine engine() {
        return new FakeEngine()
                .page("/v1/models", "{'data':[{'id':'m','owned_by':'sglang','max_model_len':4096}]}")
                .page("/server_info", "{'version':'9.8.7','model_path':'m'}")
                .tokenizing("/v1/", "text")
                .route("/generate", request -> {
                    List<String> given = request.path("input_ids")
                            .valueStream()
                            .skip(request.path("logprob_start_len").intValue())
                            .map(id -> "[" + (id.intValue() == 'a' ? -1 : -4) + "," + id + ",null]")
                            .toList();
                    return "{'meta_info':{'input_token_logprobs':" + given + ",'input_top_logprobs':"
                            + FakeEngine.list(given.size(), "[[-1,97,null]]") + "}}";
                });
    }

    @Test
    void asksAStreamedChatForItsIdsAtTheEnd() {
        ObjectNode body = Json.MAPPER.createObjectNode().put("stream", true);
        dialect.addRequestFields(body, Api.CHAT, new Wishes(false, true, 0));
        assertThat(body.propertyNames()).containsExactly("stream", "return_output_ids_in_sglext");
    }

    @Test
    void hasTheFirstReleasesTraitsButHasBeenRunSince() {
        assertThat(dialect.traits())
                .usingRecursiveComparison()
                .ignoringFields("onlyRead")
                .isEqualTo(FirstReleaseTraits.of("sglang"));
        assertThat(dialect.traits().onlyRead()).isFalse();
    }

    @Override
    protected Set<String> extraFields(Api api) {
        return api == Api.CHAT
                ? Set.of("ignore_eos", "cache_salt", "continuous_usage_stats")
                : Set.of("ignore_eos", "cache_salt", "continuous_usage_stats", "return_token_ids");
    }

    @Override
    protected List<String> lengthRefusals() {
        return List.of(
                "Input length (700 tokens) exceeds the maximum allowed length (512 tokens). Use a shorter input or enable --allow-auto-truncate.",
                "The input (700 tokens) is longer than the model's context length (512 tokens).",
                "Requested token count exceeds the model's maximum context length of 512 tokens. You requested a total of 704 tokens");
    }

    @Override
    protected Map<String, String> settingPages() {
        return Map.of("/server_info", "{'size':16,'status':'ready','internal_states':[{'last_gen_throughput':7.5}]}");
    }

    @Override
    protected ScoringMethod scoringMethod() {
        return ScoringMethod.PROMPT_LOGPROBS;
    }

    @Override
    protected List<String> fakingSwitches() {
        return List.of("SGLANG_SIMULATE_ACC_LEN=3", "SGLANG_SIMULATE_ACC_LEN=0.5");
    }

    @Override
    protected List<String> honestSwitches() {
        return List.of("SGLANG_SIMULATE_ACC_LEN=-1", "SGLANG_SIMULATE_ACC_LEN=0");
    }
}
