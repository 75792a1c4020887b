package dev.paceproof.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.testing.tags.WallClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Timeout(300)
class QualifyTest {
    private static final String SECRET = "hunter2-s3cr3t-value";
    private static final String STOCK = "references: {stock: {}}\n";
    private static final String BARE = """
            checks: {canary_repeats: 1, sampling_prompts: 0, coverage: off, suites: none}
            startup: {repeats: 0}
            chat: {repeats: 0}
            throughput: {requests_per_slot: 0}
            """;

    @TempDir
    Path folder;

    private final Processes processes = new Processes();

    private Shell shell() {
        return new Shell(folder, Map.of());
    }

    @BeforeEach
    void files() throws IOException {
        Files.write(folder.resolve("weights.bin"), new byte[1 << 20]);
        Files.writeString(folder.resolve("build.whl"), "measured");
        Files.writeString(folder.resolve("rebuilt.whl"), "shipped");
    }

    @AfterEach
    void noEngineIsLeft() {
        assertThat(processes.engines()).isEmpty();
    }

    private Shell.Ran qualify(Path spec) {
        Shell.Ran ran = Shell.unsaturated(() -> shell().run("qualify --json", spec));
        assertThat(ran.out()).as(ran.err()).isNotEmpty();
        assertThat(shell().run("verify", ran.runDir()).status()).isZero();
        return ran;
    }

    @Test
    @WallClock
    void anHonestBuildQualifiesAgainstTheBestReferenceThoughItsRunWasKilled() throws Exception {
        Path file = processes.spec(folder, "", """
                references: {tuned: {args: --speedup 1.5}, stock: {}}
                fidelity_reference: stock
                candidate: {args: --speedup 8 --rounding honest --hold-memory-mb 40}
                artifact: build.whl
                metadata: {revision: 007, compiler_revision: e0ab, api_key: %1$s}
                collect: [sh, -c, 'echo "{\\"side\\": \\"$PACEPROOF_SIDE\\", \\"port\\": {port}, \\"hf_token\\": \\"%1$s\\"}"']
                smoke: [sh, -c, 'echo tried {url}']
                checks: {canary_repeats: 1, sampling_prompts: 0, coverage: off}
                startup: {repeats: 1}
                chat: {repeats: 1, warmups: 0, max_tokens: 64, prompts: [Hello there]}
                throughput: {input_tokens: 64, concurrency: [1, 2], output_tokens: 96}
                targets: {speedup: 1.1x, memory: 2GiB, same_artifact: true, regression: {memory: 200%%}}
                """.formatted(SECRET));
        Path out = folder.resolve("run");
        processes.killDuring("003", "qualify", file, out);
        assertThat(shell().run("report", out).out()).contains("UNFINISHED");

        Shell.Ran ran = shell().run("resume --json", out);

        JsonNode result = ran.json();
        assertThat(ran.status()).as(result.path("summary") + ran.err()).isZero();
        assertThat(result.path("passed").asBoolean()).isTrue();
        assertThat(result.at("/headline/reference").asString()).isEqualTo("tuned");
        assertThat(result.path("fidelity_reference").asString()).isEqualTo("stock");
        assertThat(result.path("revision").asString()).isEqualTo("007");
        assertThat(result.path("artifact_sha256").asString()).isEqualTo(Sha256.of("measured"));
        assertThat(ran.number("/costs/memory_regression/interval/0")).isPositive();
        JsonNode start = result.at("/startup/candidate-pair-2");
        assertThat(Stream.of("health", "first_visible_answer", "first_completed_response")
                        .map(key -> start.required(key + "_seconds").doubleValue())
                        .toList())
                .isSorted();
        assertThat(start.at("/collected/side").asString()).isEqualTo("candidate");
        assertThat(result.path("startup")
                        .valueStream()
                        .map(each -> each.path("asked"))
                        .distinct())
                .hasSize(4);
        assertThat(ran.number("/resources/sides/candidate/peak_memory_bytes")).isGreaterThan(40 << 20);
        assertThat(result.at("/resources/launches/candidate-pair-2/series")).isNotEmpty();
        assertThat(ran.number("/chat/paired/tuned/prompts/0/score")).isPositive();
        assertThat(ran.number("/throughput/candidate/2/workloads/prefill-64-decode-96/speedup"))
                .isGreaterThan(1);
        assertThat(ran.number("/quality/candidate/exact_final_text_matches")).isPositive();
        assertThat(result.at("/protocol/candidate/near_context/status").asString())
                .isEqualTo("passed");
        assertThat(result.path("lifecycle").findValuesAsString("phase"))
                .containsExactly("initial", "warm", "unload", "reload");
        assertThat(result.at("/final_smoke/command/output_tail").asString()).startsWith("tried http://127.0.0.1:");
        assertThat(shell().run("verify --artifact " + folder.resolve("build.whl"), out)
                        .status())
                .isZero();
        assertThat(shell().run("verify --artifact " + folder.resolve("rebuilt.whl"), out)
                        .status())
                .isEqualTo(3);
        Processes.holdNoSecret(out, SECRET);
    }

    @Test
    void aBuildFailsOnItsBudgetsAndOnAnArtifactThatWasNotMeasured() throws IOException {
        Shell.Ran ran = qualify(processes.untimedSpec(folder, STOCK + BARE + """
                candidate: {args: --hold-memory-mb 200, artifact: build.whl}
                shipped: {artifact: rebuilt.whl}
                targets: {same_artifact: true, regression: {memory: 10%}, ttft: 0.01ms}
                """));

        isDenied(ran, 1, "memory_regression", "not the one measured", "ttft", "misses its limit");
        assertThat(ran.json().path("verdict").asString()).isEqualTo("over_budget");
        assertThat(ran.json().at("/final_smoke/same_as_measured").asBoolean()).isFalse();
        assertThat(ran.json().path("quality").isNull()).isTrue();
    }

    @Test
    void damagedWeightsAreDeniedThePass() throws IOException {
        isDenied(
                qualify(processes.untimedSpec(folder, STOCK + BARE + "candidate: {args: --rounding q4}")),
                3,
                "fidelity");
    }

    @Test
    void aBrokenShippedBuildAndAFailingSmokeCommandAreEachAReason() throws IOException {
        String faults = "shipped: {args: --fault garbage}\nsmoke: sh -c 'exit 7'";
        isDenied(
                qualify(processes.untimedSpec(folder, STOCK + BARE + faults)),
                3,
                "In the final smoke test",
                "the json canary",
                "exited with status 7");
    }

    @Test
    @WallClock
    void aSlowerBuildIsDeniedThePass() throws IOException {
        isDenied(
                qualify(processes.spec(
                        folder, "--speedup 3", STOCK + BARE + "candidate: {args: --prefill-us-per-token 10000}")),
                1,
                "slower than the reference stock");
    }

    private static void isDenied(Shell.Ran ran, int status, String... reasons) {
        assertThat(ran.status()).as(ran.json().path("summary").asString()).isEqualTo(status);
        assertThat(ran.json().path("passed").asBoolean()).isFalse();
        assertThat(ran.json().path("reasons").toString()).contains(reasons);
    }

    @Test
    void aMisspeltCommandIsRefusedBeforeAnyLaunch() throws IOException {
        Shell.Ran ran = shell().run("qualify", processes.spec(folder, "", STOCK + "smoke: ./no-such-script"));

        assertThat(ran.status()).isEqualTo(2);
        assertThat(ran.err()).contains("smoke", "no-such-script");
    }
}
