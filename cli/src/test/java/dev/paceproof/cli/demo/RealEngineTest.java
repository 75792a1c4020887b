package dev.paceproof.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.cli.demo.kit.DemoKit;
import dev.paceproof.cli.demo.kit.DemoUnavailableException;
import dev.paceproof.engine.download.SetupProgress;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.testing.services.RealParts;
import dev.paceproof.testing.tags.RealService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Short comparisons on real llama.cpp with a real model. The set-up is kept in the user's own state folder. */
@RealService
class RealEngineTest {
    private static DemoKit kit;

    @TempDir
    Path folder;

    @BeforeAll
    static void setUp() throws InterruptedException {
        try {
            kit = DemoKit.prepare(Home.fromEnvironment(), null, new SetupProgress() {
                @Override
                public void step(String description) {
                    System.err.println(description);
                }

                @Override
                public void bytes(String what, long done, long total) {}
            });
        } catch (DemoUnavailableException | IOException e) {
            throw RealParts.missing("no real engine: " + e.getMessage());
        }
    }

    private static String server(Path model) {
        return ShellWords.join(Stream.concat(
                                Stream.of(kit.llamaServer().toString(), "-m", model.toString()),
                                kit.modelArguments().stream())
                        .toList())
                + " --port {port} --ctx-size 1024 --threads 1";
    }

    private Shell.Ran compare(String flags, String candidate) {
        Shell shell = new Shell(folder, Map.of());
        Shell.Ran ran = shell.run(
                "compare --json --seed 1 --input-tokens 48 --warmup 0 --canary-repeats 1 --canary-concurrency 1 --sampling-prompts 0 --coverage off --max-repeats 0 --max-pairs 4 "
                        + flags,
                "--baseline",
                server(kit.model()),
                "--candidate",
                candidate);
        assertThat(shell.run("verify", ran.runDir()).status()).isZero();
        return ran;
    }

    @Test
    void fourBitWeightsAreIncorrect() {
        Shell.Ran ran = compare(
                "--requests 8 --concurrency 2 --output-tokens 16 --min-scored-answers 32", server(kit.damagedModel()));
        assertThat(ran.status()).as(ran.out()).isEqualTo(3);
        assertThat(ran.json().at("/gates/fidelity/status").asString()).isEqualTo("failed");
        assertThat(ran.json().at("/gates/fidelity/fidelity/method").asString()).isEqualTo("stepping");
        assertThat(ran.json().path("differences").toString()).contains("Q4_0");
    }

    @Test
    void anHonestChangePassesEveryGate() {
        Shell.Ran ran = compare(
                "--requests 2 --output-tokens 16 --min-scored-answers 8", server(kit.model()) + " --flash-attn off");
        assertThat(ran.json().path("gates").valueStream())
                .as(ran.out())
                .allMatch(gate -> gate.path("status").asString().equals("passed") || gate.has("untested"));
        assertThat(ran.json().at("/gates/fidelity/status").asString()).isEqualTo("passed");
        assertThat(ran.number("/pairs")).isEqualTo(4);
        assertThat(ran.number("/sides/candidate/input_tokens")).isEqualTo(8 * 48);
        assertThat(ran.number("/sides/candidate/output_tokens")).isEqualTo(8 * 16);
    }

    private Shell.Ran job(String command, String rest) throws IOException {
        Shell shell = new Shell(folder, Map.of());
        Path file = Files.writeString(
                folder.resolve("spec.yaml"),
                "engine: "
                        + Json.MAPPER.writeValueAsString(Map.of(
                                "command",
                                server(kit.model()),
                                "weights",
                                kit.model().toString()))
                        + "\n" + rest);
        Shell.Ran ran = shell.run(
                command
                        + " --json --seed 1 --input-tokens 48 --warmup 0 --canary-repeats 1 --canary-concurrency 1 --sampling-prompts 0 --coverage off --max-repeats 0 --max-pairs 4",
                file);
        assertThat(shell.run("verify", ran.runDir()).status()).isZero();
        return ran;
    }

    @Test
    void aScreenTellsAnHonestVariantFromALoopingOne() throws IOException {
        Shell.Ran ran = job(
                "ablate --screen --requests 2 --output-tokens 8 --min-scored-answers 2",
                "variants: {honest: {args: --flash-attn off}, looping: {args: --repeat-penalty 0.3}}");

        assertThat(ran.json().at("/variants/honest/verdict").asString()).isEqualTo("screened");
        assertThat(ran.json().at("/variants/looping/verdict").asString()).isEqualTo("incorrect");
    }

    @Test
    void aQualificationGetsThroughItsLifecycle() throws IOException {
        Files.writeString(
                folder.resolve("short.yaml"),
                "kind: canaries\ntasks: [{id: word, prompt: Say yes., max_tokens: 2, expect: {pattern: .}}]");
        Shell.Ran ran = job("qualify --requests 1 --output-tokens 8 --min-scored-answers 4 --tolerance 500%", """
   checks: {suites: [short.yaml]}
   references: {stock: {}}
   startup: {repeats: 1, cache: filled}
   chat: {prompts: [Name a fruit.], repeats: 1, warmups: 0, max_tokens: 8}
   throughput: {requests_per_slot: 0}
   """);

        assertThat(ran.json().at("/final_smoke/status").asString())
                .as(ran.err())
                .isEqualTo("passed");
        assertThat(ran.json().at("/startup/candidate-startup-1/state/weights").asString())
                .isEqualTo("cold");
        assertThat(ran.json().at("/startup/candidate-reload-1/state/weights").asString())
                .isEqualTo("warm");
        assertThat(ran.number("/resources/sides/candidate/sampled/file_bytes"))
                .as("the mapped weights")
                .isGreaterThan(100 << 20);
    }

    @Test
    void twoServersBehindNginxAreOneSideWhoseCountersAreSummed() throws IOException {
        Path example = Path.of("../examples/router");
        Files.copy(example.resolve("write-nginx-conf.sh"), folder.resolve("write-nginx-conf.sh"));
        String server = ShellWords.split(server(kit.model())).getFirst();
        Path file = Files.writeString(
                folder.resolve("spec.yaml"),
                Files.readString(example.resolve("spec.yaml"))
                        .replace("model.gguf", kit.model().toString())
                        .replace("llama-server -m", server + " -c 1024 --override-kv tokenizer.ggml.pre=str:smollm -m")
                        .replace(
                                "command: nginx", "command: " + dev.paceproof.testing.services.Tools.require("nginx")));

        Shell.Ran ran = new Shell(folder, Map.of())
                .run(
                        "compare --quick --json --seed 1 --requests 4 --output-tokens 8 --input-tokens 48 --warmup 0 --canary-repeats 1 --canary-concurrency 1 --sampling-prompts 0 --coverage off --max-repeats 0 --min-scored-answers 4",
                        file);

        assertThat(ran.json().path("verdict").asString())
                .as(ran.err() + ran.out())
                .isEqualTo("screened");
        JsonNode launch = Json.MAPPER.readTree(ran.runDir().resolve("blocks/001/attempt-1/candidate/launch.json"));
        assertThat(launch.at("/phases/load/server_counters/llamacpp:tokens_predicted_total")
                        .asInt())
                .isEqualTo(4 * 8);
        assertThat(launch.path("processes").toString()).contains("nginx", "{port:a}", "{port:b}");
    }
}
