package dev.paceproof.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.simulator.Simulator;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Checks of servers whose model thinks first, or whose real length limit is not the one that they tell. */
class ThinkingCheckTest {
    @TempDir
    Path folder;

    private Shell.Ran check(String simulatorFlags, String flags) {
        try (Simulator server = Simulator.start(
                ("--ttft-ms 0 --token-ms 0 --seed 1 --context-tokens 4096 " + simulatorFlags).split(" ", -1))) {
            return new Shell(folder, Map.of())
                    .run(
                            ("check --json --seed 1 --sampling-prompts 12 --suites protocol --requests 4 " + flags)
                                    .strip(),
                            "--url",
                            server.url());
        }
    }

    private static String status(Shell.Ran ran, String gate) {
        return ran.json().path("gates").path(gate).path("status").asString();
    }

    @ParameterizedTest
    @CsvSource({
        "--think 120, field, true",
        "--think 120 --think-always --dialect sglang, field, false",
        "--think 120 --think-tags, tags, true",
        "--think 120 --think-tags --think-opened --think-always, opened_tags, false",
        "--think 120 --think-opened --dialect llama.cpp, field, true"
    })
    void anHonestThinkerPassesWithNoFlag(String flags, String form, boolean switches) {
        Shell.Ran ran = check(flags, "");

        assertThat(ran.status()).as(ran.json().path("reasons") + ran.err()).isZero();
        assertThat(List.of("json_canary", "list_canary", "sampling", "protocol"))
                .allMatch(gate -> status(ran, gate).equals("passed"));
        assertThat(ran.json().at("/gates/protocol/suite/failed_ids").toString()).doesNotContain("constrained_json");
        JsonNode thinking = ran.json().at("/engine/terms/thinking");
        assertThat(thinking.path("form").asString()).isEqualTo(form);
        assertThat(!thinking.path("switch_off").isEmpty()).isEqualTo(switches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--reasoning-tokens 200"})
    void garbageAfterTheReasoningFails(String flags) {
        Shell.Ran ran = check("--think 120 --fault garbage-after-reasoning", flags);

        assertThat(status(ran, "json_canary")).isEqualTo("failed");
    }

    @Test
    void reasoningThatNeverEndsIsUntestedAndNoFailure() {
        Shell.Ran ran = check("--think 100000 --think-always", "");

        assertThat(ran.status()).as(ran.json().path("reasons") + ran.err()).isZero();
        assertThat(status(ran, "json_canary")).isEqualTo("not_run");
        assertThat(ran.json().path("untested").findValuesAsString("code")).contains("after_reasoning");
    }

    @Test
    void aPromptNearTheContextIsSizedToTheLimitThatARefusalNames() {
        Shell.Ran ran = check("--realistic --dialect sglang --kv-pool-tokens 1500", "");

        assertThat(ran.status()).as(ran.json().path("reasons") + ran.err()).isZero();
        assertThat(ran.json().at("/gates/protocol/suite").toString())
                .contains("failed_ids")
                .doesNotContain("near_context");
    }
}
