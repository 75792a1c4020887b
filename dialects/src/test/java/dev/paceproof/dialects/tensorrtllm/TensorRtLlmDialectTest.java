package dev.paceproof.dialects.tensorrtllm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.dialects.DialectContract;
import dev.paceproof.dialects.FakeEngine;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The replies are written from the engine's source. None was recorded from it. */
class TensorRtLlmDialectTest extends DialectContract {
    TensorRtLlmDialectTest() {
        super(new TensorRtLlmDialect());
    }

    @Override
    protected FakeEngine engine() {
        return new FakeEngine()
                .page(
                        "/v1/models",
                        "{'object':'list','data':[{'id':'m','object':'model','created':1,'owned_by':'tensorrt_llm'}]}")
                .page("/version", "{'version':'9.8.7'}");
    }

    @Override
    protected Set<String> extraFields(Api api) {
        return api == Api.CHAT
                ? Set.of("ignore_eos", "continuous_usage_stats", "cache_salt")
                : Set.of("ignore_eos", "continuous_usage_stats");
    }

    @Override
    protected ScoringMethod scoringMethod() {
        return ScoringMethod.TEXT;
    }

    @Override
    protected List<String> fakingSwitches() {
        return List.of(
                "TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS=3", "TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS=0.78");
    }

    @Override
    protected List<String> honestSwitches() {
        return List.of("TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS=0", "TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS=");
    }

    @Test
    void isMarkedAsOnlyRead() {
        assertThat(dialect.traits().caveat()).contains("never tested");
    }

    @Test
    void aDatasetIsWarnedOfThePrefixCacheWhereThereIsNoSalt() {
        assertThat(dialect.warnings(workload(Api.CHAT, "rows.jsonl"), engine())).isEmpty();
        assertThat(dialect.warnings(workload(Api.CHAT, "rows.jsonl"), engine().refusing("cache_salt")))
                .hasSize(1);
        assertThat(dialect.warnings(workload(Api.COMPLETIONS, "rows.jsonl"), engine()))
                .hasSize(1);
        assertThat(dialect.warnings(workload(Api.COMPLETIONS, null), engine())).isEmpty();
    }
}
