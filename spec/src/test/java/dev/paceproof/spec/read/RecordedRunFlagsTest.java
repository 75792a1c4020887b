package dev.paceproof.spec.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.spec.DamageBudget;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.spec.input.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordedRunFlagsTest {
    private static Policy over(String file, String flags) {
        TrialSpec recorded = new JobReader(Job.COMPARE)
                .read(
                        Settings.ofText(
                                "baseline: {url: 'http://127.0.0.1:1'}\ncandidate: {url: 'http://127.0.0.1:2'}\n"
                                        + file,
                                "spec.yaml",
                                Path.of("/")),
                        Map.of());
        Settings settings = Settings.of(null);
        String[] words = flags.split(" ", -1);
        for (int i = 0; i < words.length; i += 2) {
            String name = words[i];
            settings.override(
                    RecordedRunFlags.POLICY_KEYS.stream()
                            .filter(key -> key.flag().orElseThrow().name().equals(name))
                            .findFirst()
                            .orElseThrow(),
                    name,
                    words[i + 1]);
        }
        return new RecordedRunFlags(settings).policyOver(recorded);
    }

    @Test
    void whatNoFlagSetsStaysAsRecorded() {
        Policy policy = over(
                "policy: {tolerance: 9%, fidelity: lossy, lossy_budget: 0.2, damage: {max_kl: 0.3}, ceilings: {itl_p99: 7ms}, max_pairs: 8}",
                "--min-gain 4% --ttft-p99 2s --max-mean-margin 0.1");
        assertThat(List.of(policy.minGain(), policy.tolerance(), policy.lossyBudget()))
                .containsExactly(0.04, 0.09, 0.2);
        assertThat(policy.ceilings().latency()).isEqualTo(new Ceilings.Latency(2000.0, 7.0));
        assertThat(policy.damageBudget()).isEqualTo(new DamageBudget(null, 0.1, 0.3, null));
        assertThat(policy.maxPairs()).isEqualTo(8);
    }

    @Test
    void aLossyBudgetComesAndGoesWithLossyFidelity() {
        assertThat(over("", "--fidelity lossy").lossyBudget()).isEqualTo(0.4);
        Policy strict = over("policy: {fidelity: lossy, damage: {max_kl: 0.3}}", "--fidelity numerical");
        assertThat(strict.lossyBudget()).isZero();
        assertThat(strict.damageBudget()).isNull();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "workload: {temperature: 0.7} | --fidelity exact | were sampled",
                "workload: {rate: 2} | --primary-metric duration_s | fixes that time",
                "policy: {timing: false} | --min-gain 5% | timed nothing",
                "policy: {timing: false} | --ttft-p99 5ms | timed nothing",
                "name: plain | --lossy-budget 0.1 | Add --fidelity lossy",
                "name: plain | --max-kl 0.1 | Add --fidelity lossy"
            })
    void aPolicyThatTheRunCannotBeHeldToIsRefused(String file, String flags, String why) {
        assertThatThrownBy(() -> over(file, flags))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(flags.substring(0, flags.indexOf(' ')), why);
    }
}
