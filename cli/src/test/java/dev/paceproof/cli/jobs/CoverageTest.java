package dev.paceproof.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.trial.CoveragePart;
import dev.paceproof.simulator.Simulator;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the coverage pass says that it tested. PlantedCaseTest has a fault for each part. */
class CoverageTest {
    private static final String ENGINE =
            "--realistic --prefix-cache --ttft-ms 0 --token-ms 0 --context-tokens 4096 --seed 1";

    @TempDir
    Path folder;

    private Shell.Ran compare(String bothFlags, String candidateFlags, String flags) {
        try (Simulator baseline =
                        Simulator.start((ENGINE + " " + bothFlags).strip().split(" +", -1));
                Simulator candidate = Simulator.start((ENGINE + " " + bothFlags + " " + candidateFlags)
                        .strip()
                        .split(" +", -1))) {
            return new Shell(folder, Map.of())
                    .run(
                            "compare --json --seed 1 --no-timing --min-scored-answers 16 --sampling-prompts 0 " + flags,
                            "--baseline",
                            baseline.url(),
                            "--candidate",
                            candidate.url());
        }
    }

    private static List<String> untested(Shell.Ran ran) {
        return ran.json().path("untested").findValuesAsString("code");
    }

    private static List<String> parts(Shell.Ran ran, String status) {
        return ran.json()
                .at("/gates/coverage/coverage/parts")
                .valueStream()
                .filter(part -> part.path("status").asString().equals(status))
                .map(part -> part.path("part").asString())
                .toList();
    }

    @Test
    void anHonestCandidateHoldsInEveryPartUpToTheLimitThatARefusalNames() {
        Shell.Ran ran = compare("--dialect sglang --kv-pool-tokens 3000", "--rounding honest", "--coverage full");

        assertThat(ran.json().path("verdict").asString()).as(ran.out()).isEqualTo("correct");
        assertThat(parts(ran, "passed")).hasSize(CoveragePart.values().length);
        assertThat(ran.number("/gates/coverage/coverage/longest_prompt_tokens")).isBetween(2600.0, 3000.0);
        assertThat(ran.json().path("summary").asString()).contains("prompts of up to 2,", "tool calls");
    }

    @Test
    void aCandidateWithManyBugsIsToldOfEach() {
        Shell.Ran ran = compare(
                "",
                "--fault split-characters --fault json-ends-early --fault empty-arguments --fault overrun-stop --fault ignore-top-p --fault ignore-top-k",
                "--coverage full");

        assertThat(ran.status()).isEqualTo(3);
        assertThat(parts(ran, "failed"))
                .containsExactly("stop_strings", "constrained_json", "tool_calls", "other_scripts", "top_p", "top_k");
    }

    @Test
    void whatTheBaselineGetsWrongTooIsUntestedAndTheVerdictStands() {
        Shell.Ran ran =
                compare("--fault overrun-stop --fault json-ends-early --fault empty-arguments", "", "--coverage full");

        assertThat(ran.json().path("verdict").asString()).isEqualTo("correct");
        assertThat(untested(ran)).contains("stop_strings", "constrained_json", "tool_calls");
        assertThat(ran.json().path("summary").asString()).containsPattern("Not tested: .*stop strings");
    }

    @Test
    void withThePassOffABugThatOnlyItFindsIsListedAsUntested() {
        Shell.Ran ran = compare("", "--fault overrun-stop", "--coverage off");

        assertThat(ran.json().path("verdict").asString()).isEqualTo("correct");
        assertThat(ran.json().at("/gates/coverage/status").asString()).isEqualTo("not_run");
        assertThat(untested(ran)).contains("stop_strings", "prefix_cache", "long_prompts");
    }
}
