package dev.paceproof.evidence.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.json.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.JacksonException;

class CapabilitiesTest {
    private static final String NEW_ENGINE = """
            {"dialect":"new","version":null,"model":"m","context_tokens":null,"tokenizer":false,"token_ids":false,\
            "logprobs":false,"simulated":false,"traits":{"display_name":"New","only_read":true,\
            "keeps_fixed_length":"no","repeat_penalty_allowance":1.5,"fake_acceptance_switches":["--fake"],\
            "counters":{"output_tokens":"new_tokens_total","e2e_seconds_histogram":"new_seconds"}}}""";

    private static Capabilities read(String json) {
        return Json.MAPPER.readValue(json, Capabilities.class);
    }

    @ParameterizedTest
    @CsvSource({"vllm, YES, 0", "sglang, YES, 0", "llama_cpp, YES, 0", "ollama, NO, 2", "openai, UNKNOWN, 0"})
    void evidenceWithoutTraitsGetsThoseOfTheFirstRelease(String dialect, Traits.FixedLength length, double allowance) {
        Traits traits =
                read("{\"dialect\":\"" + dialect + "\",\"model\":\"m\"}").traits();

        assertThat(traits.keepsFixedLength()).isEqualTo(length);
        assertThat(traits.repeatPenaltyAllowance()).isEqualTo(allowance);
    }

    @Test
    void anEngineThatThisReleaseDoesNotKnowReadsWhole() {
        assertThat(Json.MAPPER.writeValueAsString(read(NEW_ENGINE))).isEqualTo(NEW_ENGINE);
    }

    @Test
    void recordedTraitsWinOverTheTable() {
        assertThat(read(NEW_ENGINE.replace("\"new\"", "\"vllm\"")).traits().keepsFixedLength())
                .isEqualTo(Traits.FixedLength.NO);
    }

    @Test
    void traitsThatCannotBeUsedAreRefused() {
        assertThatThrownBy(() -> read("{\"dialect\":\"new\",\"model\":\"m\"}"))
                .isInstanceOf(JacksonException.class)
                .hasMessageContaining("without its traits");
        assertThatThrownBy(() -> read(NEW_ENGINE.replace("--fake", "(--fake")))
                .isInstanceOf(JacksonException.class)
                .hasMessageContaining("Unclosed group");
    }
}
