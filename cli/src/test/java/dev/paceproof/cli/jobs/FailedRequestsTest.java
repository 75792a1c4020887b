package dev.paceproof.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.simulator.Simulator;
import dev.paceproof.testing.tags.WallClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code max_failed}, on a candidate that is as fast as the baseline but for the timed requests that it refuses. */
class FailedRequestsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"duration_s", "weighted_tiers", "median_request"})
    @WallClock
    void thoseAllowedArePenalised(String metric) throws IOException {
        hasVerdict(metric, 4, "slower");
    }

    @ParameterizedTest
    @CsvSource({"weighted_tiers, 1", "duration_s, 0"})
    void moreThanAllowedAreIncorrect(String metric, int allowed) throws IOException {
        hasVerdict(metric, allowed, "incorrect");
    }

    private void hasVerdict(String metric, int allowed, String verdict) throws IOException {
        try (Simulator baseline = Simulator.start();
                Simulator candidate =
                        Simulator.start("--fault", "error", "--fault-fixed-length", "--fault-min-prompt", "100")) {
            Path file = Files.writeString(folder.resolve("spec.yaml"), """
                    workload: {input_tokens: [32, 128], tier_weights: [3, 1], output_tokens: 16, requests: 8, concurrency: 8, warmup: 0}
                    policy: {max_failed: %d, primary_metric: %s, min_pairs: 4, min_scored_answers: 8}
                    checks: {canary_repeats: 1, sampling_prompts: 0, coverage: off, riders: 0}
                    """.formatted(allowed, metric));

            Shell.Ran ran = Shell.unsaturated(() -> new Shell(folder, Map.of())
                    .run("compare --json --baseline " + baseline.url() + " --candidate " + candidate.url(), file));

            assertThat(ran.json().path("verdict").asString())
                    .as(ran.json().path("summary").asString())
                    .isEqualTo(verdict);
        }
    }
}
