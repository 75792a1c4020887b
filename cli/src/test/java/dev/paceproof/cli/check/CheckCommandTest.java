package dev.paceproof.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.engine.sandbox.PythonSandbox;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.simulator.Simulator;
import dev.paceproof.testing.services.RealParts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class CheckCommandTest {
    private static final String QUICK = "--ttft-ms 0 --token-ms 0 --context-tokens 2048 --seed 1 ";

    @TempDir
    static Path shared;

    @TempDir
    Path folder;

    private Shell shell() {
        return new Shell(folder, Map.of());
    }

    private Shell.Ran check(String serverFlags, String flags) {
        try (Simulator server = Simulator.start((QUICK + serverFlags).strip().split(" ", -1))) {
            Shell.Ran ran = shell().run(("check --json " + flags).strip(), "--url", server.url());
            if (ran.status() != 2) {
                assertThat(shell().run("verify", ran.runDir()).status()).isZero();
            }
            return ran;
        }
    }

    private static String status(Shell.Ran ran, String gate) {
        return ran.json().at("/gates/" + gate + "/status").asString();
    }

    private Path saved(String serverFlags, String flags) {
        Path file = folder.resolve("saved/reference.json");
        assertThat(check(serverFlags, "--seed 1 --save " + file + " " + flags).status())
                .isZero();
        return file;
    }

    @ParameterizedTest
    @CsvSource({"vllm, 19", "llama.cpp, 19", "sglang, 19", "ollama, 17", "openai, 15"})
    void anHonestServerPassesAndWhatCannotRunIsNoPass(String dialect, int passed) {
        Shell.Ran ran = check("--dialect " + dialect, "--seed 1 --suites protocol");
        assertThat(ran.status()).as(ran.out()).isZero();
        assertThat(status(ran, "match")).isEqualTo("not_run");
        assertThat(ran.number("/gates/protocol/suite/passed")).as(ran.out()).isEqualTo(passed);
        assertThat(ran.json().at("/gates/protocol/suite/not_run_ids")).hasSize(19 - passed);
    }

    @ParameterizedTest
    @CsvSource({
        "--ignore-field stop, stop_string",
        "--ignore-field max_tokens, length_limit.nine",
        "--ignore-field stream, streamed_answer",
        "--ignore-field stream_options, usage_streamed",
        "--ignore-field response_format, constrained_json",
        "--ignore-field tools, streamed_tool_call",
        "--fault overstate, usage_whole",
        "--fault cut-prompt --fault-min-prompt 1000, near_context",
        "--fault hide-cut-prompt --fault-min-prompt 300, needle.early",
        "--fault hide-cut-prompt, recall_across_turns",
        "--fault error --fault-after 3, after_disconnect"
    })
    void aBrokenProtocolIsNamedAndTheTotalStands(String fault, String task) throws IOException {
        Path reference = shared.resolve("protocol.json");
        if (!Files.exists(reference)) {
            Files.copy(saved("", "--suites protocol --sampling-prompts 0 --requests 2"), reference);
        }
        Shell.Ran ran = check(fault, "--against " + reference);
        assertThat(ran.status()).isEqualTo(3);
        assertThat(status(ran, "protocol")).as(ran.out()).isEqualTo("failed");
        assertThat(ran.json().at("/gates/protocol/suite/failed_ids").toString()).contains('"' + task + '"');
        assertThat(ran.number("/gates/protocol/suite/total")).isEqualTo(19);
    }

    @Test
    void aPromptOverTheContextMustBeRefused() {
        Shell.Ran ran = check("--dialect openai", "--suites protocol --context-tokens 1024");
        assertThat(ran.json().at("/gates/protocol/suite/failed_ids").toString()).isEqualTo("[\"over_context\"]");
        assertThat(ran.status()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        "--fault garbage, json_canary",
        "--fault loop --fault-fixed-length, output",
        "--fault greedy, sampling",
        "--fault fixed-temperature, sampling",
        "--fault hang --fault-after 9, stability"
    })
    void withNoReferenceGrossFaultsStillFail(String fault, String gate) {
        Shell.Ran ran = check(fault, "--seed 1 --suites none" + (fault.contains("hang") ? " --timeout 1" : ""));
        assertThat(ran.status()).isEqualTo(3);
        assertThat(status(ran, gate)).as(ran.out()).isEqualTo("failed");
    }

    @ParameterizedTest
    @CsvSource({"true, not_run, 0", "false, failed, 3"})
    void aSteadyWrongCanaryIsExcusedOnlyIfItNeedsSkill(boolean skill, String status, int exit) throws IOException {
        Path file = Files.writeString(
                folder.resolve("c.yaml"),
                "kind: canaries\ntasks: [{id: loud, skill: " + skill
                        + ", prompt: 'Repeat this exactly: quiet', expect: {exact: QUIET}}]");
        Shell.Ran ran = check("", "--sampling-prompts 0 --suites " + file);
        assertThat(status(ran, "loud")).isEqualTo(status);
        assertThat(ran.status()).isEqualTo(exit);
    }

    @Test
    void theFirstMismatchIsKeptWhole() {
        // Five requests probe the server, and then the two canaries take turns.
        Shell.Ran ran = check("--fault garbage --fault-after 97", "--suites none --canary-repeats 60");
        JsonNode first = ran.json().at("/gates/json_canary/canary/first_mismatch");
        assertThat(first.path("repeat").asInt()).isEqualTo(47);
        assertThat(first.path("phase").asString()).isEqualTo("canary_before");
        assertThat(first.path("token_ids"))
                .hasSize(first.at("/usage/completion_tokens").asInt());
        assertThat(first.path("text").asString()).isNotBlank();
        assertThat(first.path("expected").asString()).isEqualTo("{\"sum\": 42}");
    }

    @Test
    void aReferenceTellsRoundingFromDamage() throws IOException {
        Path file = saved("", "");
        Files.writeString(
                file, "\uFEFF" + Json.pretty(Json.MAPPER.readTree(file)).replace("\n", "\r\n"));
        Shell.Ran honest = check("--rounding honest --batch-rounding --speculate 3", "--against " + file);
        assertThat(honest.status()).as(honest.out()).isZero();
        assertThat(honest.number("/gates/quality/suite/exact_matches")).isBetween(10.0, 69.0);
        assertThat(status(check("--rounding honest", "--suites none --fidelity exact --against " + file), "match"))
                .isEqualTo("failed");
        assertThat(status(check("--rounding q4", "--suites none --against " + file), "match"))
                .isEqualTo("failed");
        assertThat(status(check("--rounding kv4", "--suites none --fidelity lossy --against " + file), "match"))
                .isEqualTo("passed");
        assertThat(status(
                        check("--fault garbage --fault-after 38", "--suites quality --against " + honest.runDir()),
                        "quality"))
                .isEqualTo("failed");
    }

    @Test
    void aUsersOwnSuitesReplaceTheCanariesAndRunCode() throws IOException, InterruptedException {
        if (PythonSandbox.find().isEmpty()) {
            throw RealParts.missing("bwrap does not work here, or /usr/bin has no python3. " + PythonSandbox.MEND);
        }
        Path canaries = Files.writeString(
                folder.resolve("c.yaml"),
                "kind: canaries\ntasks: [{id: sum, prompt: 'What is 2 + 3?', expect: {exact: 5}}]");
        Path code = Files.writeString(folder.resolve("code.yaml"), """
                tasks:
                  - id: scale
                    cases: [{factor: 3}, {factor: 4}]
                    prompt: Write scale(x) that returns x * {{factor}}.
                    expect: {assertions: assert scale(2) == 6}
                """);
        Shell.Ran ran = check("", "--suites " + canaries + " --suites " + code);
        assertThat(ran.json().path("gates").propertyNames())
                .contains("sum", "code")
                .doesNotContain("json_canary");
        assertThat(status(ran, "sum")).isEqualTo("passed");
        assertThat(ran.json().at("/gates/code/suite/details").toString())
                .isEqualTo("{\"scale.2\":\"its code fails: AssertionError\"}");
    }

    @Test
    void aReferenceTakesItsOwnSizeAgainAndRefusesOtherCanaries() throws IOException {
        Path file = saved("", "--suites none --requests 6");
        Path canaries = Files.writeString(
                folder.resolve("c.yaml"),
                "kind: canaries\ntasks: [{id: sum, prompt: 'What is 2 + 3?', expect: {exact: 5}}]");

        assertThat(check("", "--requests 6 --against " + file).status()).isZero();
        assertThat(check("", "--suites " + canaries + " --against " + file).err())
                .contains("--suites asks other questions");
    }

    @Test
    void aWrongCallExitsTwoAndLosesNothing() throws IOException {
        Path file = saved("--api-key hunter2hunter2", "--suites none --api-key hunter2hunter2");
        assertThat(file).content(UTF_8).doesNotContain("hunter2");
        Path edited = Files.writeString(
                folder.resolve("edited.json"), Files.readString(file).replace("green", "grey"));
        Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
        Map.of(
                        "--against " + edited,
                        "was changed after it was saved",
                        "--against " + notes,
                        "is not a reference",
                        "--against " + file + " --seed 2",
                        "--seed asks other questions",
                        "--against " + file + " --suites quality",
                        "--suites asks other questions",
                        "--save " + notes,
                        "exists and is not a reference",
                        "--suites qualty",
                        "no built-in suite",
                        "--rate 5",
                        "--rate has no use in a check")
                .forEach((flags, message) -> {
                    Shell.Ran ran = check("", flags);
                    assertThat(ran.status()).isEqualTo(2);
                    assertThat(ran.err()).contains(message);
                });
        assertThat(notes).hasContent("mine");
    }
}
