package dev.paceproof.cli.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.testing.tags.WallClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Timeout(300)
class AblateTest {
    private static final String QUICK = "checks: {canary_repeats: 1, sampling_prompts: 0, coverage: off}\n";
    private static final String SECRET = "hunter2-s3cr3t-value";

    @TempDir
    Path folder;

    private final Processes processes = new Processes();

    private Shell shell() {
        return new Shell(folder, Map.of());
    }

    @BeforeEach
    void weights() throws IOException {
        Files.writeString(folder.resolve("weights.bin"), "weights");
    }

    @AfterEach
    void noEngineIsLeft() {
        assertThat(processes.engines()).isEmpty();
    }

    @Test
    @WallClock
    void theCorrectVariantWinsOverFasterBrokenOnesAndFailuresAreRemembered() throws Exception {
        Path file = processes.spec(folder, "", QUICK + """
                finalists: 1
                variants:
                  crashes: {args: --fault exit-at-start}
                  garbage: {args: --speedup 4 --fault garbage}
                  4-bit: {args: --speedup 4 --rounding q4}
                  "<b>honest</b>/..": {args: --speedup 3 --rounding honest, env: {KERNEL: fused}}
                  same: {}
                """);
        Path out = folder.resolve("home/runs/killed");
        processes.killDuring("002", "ablate", file, out);
        Shell.Ran ran = shell().run("resume --json", out);

        assertThat(ran.status()).as(ran.out() + ran.err()).isZero();
        JsonNode variants = ran.json().path("variants");
        assertThat(ran.json().path("winner").asString()).isEqualTo("<b>honest</b>/..");
        assertThat(ran.json().path("winner_command").asString())
                .startsWith("KERNEL=fused ")
                .endsWith("--speedup 3 --rounding honest");
        assertThat(variants.valueStream().map(variant -> variant.path("verdict").asString()))
                .containsExactly("faster", "screened", "incorrect", "incorrect", "incorrect");
        assertThat(variants.at("/4-bit/decision/gate_failures")).hasToString("[\"fidelity\"]");
        assertThat(variants.at("/garbage/json_canary/first_mismatch/text").asString())
                .isNotEmpty();
        assertThat(variants.at("/garbage/json_canary/first_mismatch/pass").asBoolean())
                .isFalse();
        assertThat(variants.at("/crashes/status/metrics").asString()).isEqualTo("failed");
        assertThat(variants.at("/crashes/decision/accepted_by_requested_gates").asBoolean())
                .isFalse();
        assertThat(Path.of(variants.at("/crashes/artifacts/log").asString()))
                .content()
                .contains("out of device memory");
        assertThat(variants.at("/same/status/quality").asString()).isEqualTo("skipped");
        assertThat(variants.at("/same/decision/accepted_by_all_gates").asBoolean())
                .isFalse();
        assertThat(variants.at("/same/score").isNull()).isTrue();
        assertThat(variants.at("/same/env/KERNEL").isNull()).isTrue();
        assertThat(ran.runDir().resolve("report.html"))
                .content(UTF_8)
                .contains("&lt;b&gt;honest")
                .doesNotContain("<b>");
        assertThat(shell().run("verify", ran.runDir()).status()).isZero();

        Shell.Ran plan = shell().run("ablate --dry-run --json", file);
        assertThat(plan.json()
                        .path("known_failures")
                        .valueStream()
                        .map(failure -> failure.path("side").asString()))
                .containsExactly("crashes", "garbage", "4-bit");
        assertThat(plan.number("/estimated_ms/0")).isPositive();
        Files.writeString(folder.resolve("weights.bin"), "other weights");
        assertThat(shell().run("ablate --dry-run --json", file).json().path("known_failures"))
                .isEmpty();

        assertThat(found("--verdict incorrect --flag=--speedup=4")).containsExactly("garbage", "4-bit");
        assertThat(found("--label HONEST --flag KERNEL=fused")).containsExactly("<b>honest</b>/..");
        assertThat(found(
                        "--identity " + variants.at("/same/identity").asString().substring(0, 8)))
                .containsExactly("baseline", "same");
        assertThat(found("--label garbage --verdict faster")).isEmpty();
        assertThat(found("--flag=--speed")).isEmpty();
        assertThat(found("--kind qualify")).isEmpty();
        assertThat(shell().run("runs --verdict good").status()).isEqualTo(2);
    }

    private List<String> found(String flags) {
        return shell().run("runs --json " + flags).json().findValuesAsString("label");
    }

    @Test
    @WallClock
    void aScreenNamesNoWinnerAndGivesEachFactorsEffect() throws IOException {
        Shell.Ran ran = shell().run("ablate --json --screen", processes.spec(folder, "", QUICK + """
                factors:
                  fast: {args: --speedup 4}
                  slots: {flag: --slots, values: [null, 1]}
                """));

        assertThat(ran.status()).as(ran.err()).isEqualTo(1);
        assertThat(ran.json().path("winner").isNull()).isTrue();
        assertThat(ran.number("/launches")).isEqualTo(5);
        assertThat(ran.json().path("variants").valueStream())
                .hasSize(3)
                .allMatch(variant -> variant.path("verdict").asString().equals("screened"));
        assertThat(ran.number("/effects/0/score")).isPositive();
        assertThat(ran.number("/effects/1/score")).isNegative();
        assertThat(shell().run("verify", ran.runDir()).status()).isZero();
    }

    @Test
    void aFailingBaselineSpendsNoLaunchOnVariants() throws IOException {
        Shell.Ran ran =
                shell().run("ablate --json", processes.spec(folder, "--fault exit-at-start", "variants: {a: {}}"));

        assertThat(ran.status()).isEqualTo(1);
        assertThat(ran.json().path("outcome").asString()).isEqualTo("invalid");
        assertThat(ran.number("/launches")).as("the baseline's three tries").isEqualTo(3);
        assertThat(ran.json()
                        .at("/variants/a/decision/accepted_by_requested_gates")
                        .asBoolean())
                .isFalse();
        assertThat(shell().run("report", ran.runDir()).out()).contains("out of device memory");
    }

    @Test
    void aKilledAblationResumesWithoutScreeningTwice() throws Exception {
        Path file = processes.untimedSpec(
                folder,
                QUICK
                        + "finalists: 1\nvariants: {a: {args: --fault garbage}, b: {args: --rounding honest, env: {HF_TOKEN: "
                        + SECRET + "}}}");
        Path out = folder.resolve("run");
        processes.killDuring("003", "ablate", file, out);
        assertThat(shell().run("report", out).out()).contains("UNFINISHED");

        Shell.Ran resumed = shell().run("resume --json", out);

        assertThat(resumed.status()).as(resumed.out() + resumed.err()).isIn(0, 1);
        assertThat(resumed.json().at("/variants/a/verdict").asString()).isEqualTo("incorrect");
        assertThat(resumed.json().at("/variants/b/decision/gate_failures").toString())
                .isEqualTo("[]");
        assertThat(resumed.json()
                        .at("/variants/b/decision/accepted_by_requested_gates")
                        .asBoolean())
                .isTrue();
        assertThat(resumed.err()).doesNotContain("screen 1 of").contains("screen 2 of");
        assertThat(shell().run("verify", out).status()).isZero();
        Processes.holdNoSecret(out, SECRET);
    }
}
