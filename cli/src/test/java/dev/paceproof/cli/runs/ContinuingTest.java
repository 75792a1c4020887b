package dev.paceproof.cli.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.simulator.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A first look, its proof and a second opinion, against simulators in this process. */
class ContinuingTest {
    private static final String LIGHT =
            "--requests 4 --concurrency 4 --output-tokens 16 --canary-repeats 1 --sampling-prompts 0"
                    + " --coverage off --min-scored-answers 8 --min-pairs 4 --max-repeats 0 --seed 3";

    @TempDir
    Path folder;

    private Shell shell() {
        return new Shell(folder, Map.of());
    }

    private static Map<Path, String> contents(Path run) throws IOException {
        Map<Path, String> hashes = new TreeMap<>();
        try (Stream<Path> files = Files.walk(run)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                hashes.put(file, Sha256.of(file));
            }
        }
        return hashes;
    }

    @Test
    void aFirstLookIsContinuedAndThenRejudged() throws IOException {
        Path run;
        try (Simulator baseline = Simulator.start("--ttft-ms", "0", "--token-ms", "2");
                Simulator candidate = Simulator.start("--ttft-ms", "0", "--token-ms", "1")) {
            Shell.Ran look = Shell.unsaturated(() -> shell().run(
                            "compare --quick --json --name look " + LIGHT,
                            "--baseline",
                            baseline.url(),
                            "--candidate",
                            candidate.url()));
            run = look.runDir();
            assertThat(look.status()).as(look.out()).isEqualTo(4);
            assertThat(look.json().path("verdict").asString()).isEqualTo("screened");
            assertThat(look.number("/launches")).isLessThanOrEqualTo(3);
            assertThat(shell().run("runs --verdict screened").out()).contains("look", "A first look");
            assertThat(shell().run("report", run).out()).contains("A first look", "paceproof resume " + run);
            assertThat(shell().run("verify", run).status()).isZero();

            Shell.Ran proof = Shell.unsaturated(() -> shell().run("resume --json --max-pairs 4", run));
            assertThat(proof.number("/pairs")).as(proof.out()).isEqualTo(4);
            assertThat(proof.json().at("/continuations/0/after_outcome").asString())
                    .isEqualTo("screened");
            assertThat(shell().run("verify", run).status()).isZero();
        }

        Map<Path, String> before = contents(run);
        Shell.Ran strict = shell().run(
                        "rejudge --json --itl-p99 1us",
                        run,
                        "--html",
                        folder.resolve("r.html"),
                        "--markdown",
                        folder.resolve("r.md"),
                        "--junit",
                        folder.resolve("r.xml"));
        assertThat(strict.status()).as(strict.err()).isEqualTo(1);
        assertThat(strict.json().path("verdict").asString()).isEqualTo("over_budget");
        assertThat(strict.json().path("post_hoc").asBoolean()).isTrue();
        assertThat(strict.json().at("/policy_changes/0/key").asString()).isEqualTo("ceilings.latency.itl_p99_ms");
        for (String report : List.of("r.html", "r.md", "r.xml")) {
            assertThat(folder.resolve(report)).content(UTF_8).contains("post hoc", "chosen after the fact");
        }
        assertThat(shell().run("rejudge --min-gain 50%", run).out())
                .contains("POST HOC")
                .doesNotContain("paceproof resume");
        assertThat(shell().run("rejudge", run, "--html", run.resolve("report.html"))
                        .err())
                .contains("Name a place outside it");
        assertThat(contents(run)).isEqualTo(before);
    }

    @Test
    void aFirstLookNeedsTimingAndAComparison() throws IOException {
        assertThat(shell().run(
                                "compare --quick --no-timing --baseline http://127.0.0.1:1 --candidate http://127.0.0.1:2 --dry-run")
                        .err())
                .contains("--quick", "nothing is timed");
        Path file = Files.writeString(folder.resolve("flags.yaml"), "policy: {quick: true}");
        assertThat(shell().run("ablate", file).err()).contains("flags.yaml", "--screen");
    }
}
