package dev.paceproof.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.simulator.Simulator;
import dev.paceproof.testing.tags.WallClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A workload is held to the time, the memory and the disk that there is. */
class BudgetTest {
    private static final String LIGHT =
            "compare --json --concurrency 2 --input-tokens 32 --output-tokens 16 --canary-repeats 1 --sampling-prompts 0 --coverage off --min-scored-answers 8 --max-pairs 4 --max-repeats 0 --seed 1";

    @TempDir
    Path folder;

    private Shell shell() {
        return new Shell(folder, Map.of());
    }

    @Test
    @WallClock
    void aLoadThatTheBudgetCannotHoldIsCutForBothSidesAndSaidToBe() {
        try (Simulator baseline = Simulator.start("--token-ms", "4");
                Simulator candidate = Simulator.start("--token-ms", "1")) {
            String line = LIGHT + " --requests 5000 --max-time 20s --baseline " + baseline.url() + " --candidate "
                    + candidate.url();

            Shell.Ran ran = Shell.unsaturated(() -> shell().run(line));

            assertThat(ran.json().path("verdict").asString()).as(ran.out()).isEqualTo("faster");
            assertThat(ran.warnings()).contains("The timed load is cut from 5000 to");
            assertThat(ran.number("/sides/candidate/requests"))
                    .isEqualTo(ran.number("/sides/baseline/requests"))
                    .isLessThan(1000);
            assertThat(shell().run("verify", ran.runDir()).status()).isZero();
            assertThat(shell().run(line + " --dry-run").number("/fitted_requests"))
                    .isEqualTo(ran.number("/sides/baseline/requests") / 4);
            assertThat(shell().run(line + " --dry-run --no-fit-load")
                            .json()
                            .path("fitted_requests")
                            .isNull())
                    .isTrue();
            assertThat(shell().run(line.replace("20s", "20h") + " --dry-run")
                            .json()
                            .path("fitted_requests")
                            .isNull())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({"--concurrency 20000 --requests 40000, of memory", "--concurrency 1 --requests 100000, of disk"})
    void aDryRunRefusesWhatCannotFit(String load, String what) {
        Shell.Ran ran = shell().run(
                        "compare --dry-run --baseline http://127.0.0.1:1 --candidate http://127.0.0.1:2 --input-tokens 1000000 --output-tokens 1000000 "
                                + load);

        assertThat(ran.status()).isEqualTo(2);
        assertThat(ran.err()).contains("This trial needs about", what, "--requests");
    }

    @Test
    void thePlanForeseesTheEvidenceWithinAFactorOfTwo() throws IOException {
        try (Simulator server = Simulator.start("--ttft-ms", "0", "--token-ms", "0.05")) {
            String line = LIGHT.replace("32 --output-tokens 16", "4000 --output-tokens 1000")
                    + " --requests 8 --baseline " + server.url() + " --candidate " + server.url();
            double plannedBytes = shell().run(line + " --dry-run").number("/footprint/disk_bytes/0");

            try (Stream<Path> files =
                    Files.walk(Shell.unsaturated(() -> shell().run(line)).runDir())) {
                assertThat(files.mapToLong(file -> file.toFile().length()).sum() / plannedBytes)
                        .isBetween(0.5, 2.0);
            }
        }
    }
}
