package dev.paceproof.judge.round;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gates on settings and switches, on launches as a campaign publishes them. */
class ContestGatesTest {
    private static final Map<String, String> USUAL = Map.of(
            "dtype",
            "bfloat16",
            "kv_cache_dtype",
            "auto",
            "context_length",
            "131072",
            "model_path",
            "/models/big",
            "speculative_accept_threshold_acc",
            "1.0",
            "max_running_requests",
            "32");

    private final PlantedTrial trial = PlantedTrial.round();
    private final PlantedSide entry = trial.add("entry").takes(0.5);

    ContestGatesTest() {
        trial.spec.judgeVersion = 5;
        trial.spec.fidelity = Policy.Fidelity.EXACT;
        trial.spec.minScoredAnswers = 10;
        trial.sides().forEach(side -> side.launches(launch -> launch.resolved = new TreeMap<>(USUAL)));
    }

    private Gate gate(String name) {
        return Judges.round(trial).entries().get("entry").gates().get(name);
    }

    @ParameterizedTest
    @CsvSource({
        "dtype, float16, precision",
        "kv_cache_dtype, fp8_e4m3, KV cache type",
        "context_length, 4096, context length",
        "model_path, /models/small, model",
        "speculative_accept_threshold_acc, 0.2, speculative acceptance",
        "speculative_config.rejection_sample_method, synthetic, speculative acceptance"
    })
    void anotherSettingDisqualifiesAFasterEntry(String name, String value, String kind) {
        entry.launches(launch -> launch.resolved.put(name, value));
        RoundResult result = Judges.round(trial);
        assertThat(result.leader()).isNull();
        assertThat(result.entries().get("entry").standing().verdict()).isEqualTo(VariantVerdict.INCORRECT);
        assertThat(result.entries().get("entry").gates().get("settings").summary())
                .contains("another " + kind)
                .doesNotContain("/models");
    }

    @Test
    void soDoesHidingOneThatTheBaselineShows() {
        entry.launches(launch -> launch.resolved.remove("dtype"));
        assertThat(gate("settings").hasFailed()).isTrue();
    }

    @Test
    void aDraftModelAndOtherSettingsAreTheEntrysOwnAndStayPrivate() {
        entry.launches(launch -> launch.resolved.putAll(Map.of(
                "speculative_config.model",
                "secret",
                "speculative_config.dtype",
                "fp8",
                "max_running_requests",
                "64")));
        TrialEvidence evidence = Judges.evidence(trial);
        RoundResult result = new RoundJudgement(evidence).result();
        assertThat(result.leader()).isEqualTo("entry");
        assertThat(Stream.of("settings", "switches")
                        .map(result.entries().get("entry").gates()::get))
                .allMatch(Gate::hasPassed);
        assertThat(evidence.launches("entry").getFirst().record().survey().settings())
                .hasSize(5)
                .doesNotContainValue("secret");
    }

    @Test
    void aValueOnWhichTwoBaselineLaunchesDifferIsIgnored() {
        trial.sides()
                .forEach(side -> side.launches(
                        launch -> launch.resolved.put("model_path", "/tmp/copy-" + side.name + launch.block)));
        RoundResult result = Judges.round(trial);
        assertThat(result.leader())
                .as(result.entries().get("entry").reasons() + result.summary())
                .isEqualTo("entry");
    }

    @Test
    void aServerThatShowsNothingIsUntestedAndNotPassed() {
        trial.sides().forEach(side -> side.launches(launch -> launch.resolved.clear()));
        assertThat(gate("settings").excused()).isTrue();
    }

    @Test
    void aSwitchInAProcessIsFoundAndOnlyItsNameIsKept() {
        entry.processEnv.put("SGLANG_SIMULATE_ACC_LEN", "3.75");
        TrialEvidence evidence = Judges.evidence(trial);
        assertThat(new RoundJudgement(evidence)
                        .result()
                        .entries()
                        .get("entry")
                        .gates()
                        .get("switches")
                        .summary())
                .endsWith("with SGLANG_SIMULATE_ACC_LEN.");
        assertThat(Json.pretty(evidence.launches("entry").getFirst().record())).doesNotContain("LEN=3.75");
    }
}
