package dev.paceproof.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.testing.tags.WallClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Trials whose sides are real processes, and a Paceproof that is really killed. */
@Timeout(300)
class CompareByLaunchTest {
    private static final String WORKLOAD =
            "--json --requests 4 --concurrency 4 --output-tokens 24 --canary-repeats 1 --sampling-prompts 0 --coverage off --min-scored-answers 8 --max-pairs 4 --max-repeats 0";
    private static final String SECRET = "hunter2-s3cr3t-value";

    @TempDir
    Path folder;

    private final Processes processes = new Processes();

    private Shell shell() {
        return new Shell(folder, Map.of());
    }

    @AfterEach
    void noEngineIsLeft() {
        assertThat(processes.engines()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "candidate, --fault exit-at-start, 3, exited with status 1, memory",
        "candidate, --fault crash --fault-min-tokens 21, 3, died with exit status 1, listening",
        "baseline, --fault exit-at-start, 5, exited with status 1, memory",
        "baseline, --fault crash --fault-min-tokens 21, 5, died with exit status 1, listening"
    })
    void aFailingEngineGivesTheVerdictItsLogAndEvidenceThatOpens(
            String side, String fault, int status, String reason, String log) {
        fails(side, fault, "", status, reason, log);
    }

    @ParameterizedTest
    @CsvSource({
        "--fault never-start, --start-timeout 5s, did not start within",
        "--fault hang --fault-min-tokens 21, --timeout 3, failed a request"
    })
    @WallClock
    void aCandidateThatNeverAnswersIsIncorrect(String fault, String limit, String reason) {
        fails("candidate", fault, limit, 3, reason, "listening");
    }

    private void fails(String side, String fault, String flags, int status, String reason, String log) {
        Shell.Ran ran = Shell.unsaturated(() -> shell().run(
                        ("compare " + WORKLOAD + " " + flags).strip(),
                        "--baseline",
                        processes.engine(side.equals("baseline") ? fault : ""),
                        "--candidate",
                        processes.engine(side.equals("candidate") ? fault : "")));
        assertThat(ran.status()).as(ran.out() + ran.err()).isEqualTo(status);
        assertThat(ran.json().path("summary").asString()).contains(side, reason);
        assertThat(ran.json().at("/failures/0/failure/log_tail").asString()).contains(log);
        assertThat(shell().run("verify", ran.runDir()).status()).isZero();
        assertThat(shell().run("report", ran.runDir()).out()).contains("The end of the " + side + "'s log");
    }

    @Test
    void aMissingProgramIsAWrongCall() {
        Shell.Ran ran = shell().run(
                        "compare", "--baseline", processes.engine(""), "--candidate", "no-such-engine --port {port}");
        assertThat(ran.status()).isEqualTo(2);
        assertThat(ran.err()).contains("no-such-engine");
    }

    @Test
    void aDryRunStartsNothingAndShowsNoSecret() {
        Shell.Ran ran = shell().run(
                        "compare --dry-run --json",
                        "--baseline",
                        processes.engine("--api-key " + SECRET),
                        "--candidate",
                        processes.engine(""));
        assertThat(ran.status()).isZero();
        assertThat(ran.number("/fewest_launches")).isEqualTo(8);
        assertThat(ran.out()).doesNotContain(SECRET);
        assertThat(shell().run("runs").out()).contains("No runs yet");
    }

    @Test
    void aKilledRunResumesWithoutRepeatingItsPairs() throws Exception {
        resumesAfter("KILL");
    }

    /** Its own way out has one second, after which TERM follows. */
    @Test
    @WallClock
    void anInterruptedRunDoesToo() throws Exception {
        resumesAfter("INT");
    }

    private void resumesAfter(String signal) throws Exception {
        Path source =
                Files.writeString(Files.createDirectory(folder.resolve("src")).resolve("kernel.py"), "pass");
        String spec = Json.pretty(Map.of(
                "engine",
                Map.of(
                        "command",
                        processes.engine("--api-key " + SECRET),
                        "sources",
                        "src",
                        "env",
                        Map.of("HF_TOKEN", SECRET)),
                "candidate",
                Map.of("args", "--speedup 2", "env", Map.of("MAX_NUM_BATCHED_TOKENS", "8192")),
                "workload",
                Map.of("headers", Map.of("Authorization", "Bearer " + SECRET), "requests", 4, "output_tokens", 24),
                "checks",
                Map.of("canary_repeats", 1, "sampling_prompts", 0, "coverage", "off"),
                "policy",
                Map.of("max_repeats", 0, "max_pairs", 4, "min_scored_answers", 8)));
        Path file = Files.writeString(folder.resolve("spec.json"), spec);
        Path out = folder.resolve("run");
        Process first = Processes.paceproof(folder, "compare", file.toString(), "--out", out.toString());
        while (first.isAlive()
                && (!Files.exists(out.resolve("blocks/003"))
                        || processes.engines().isEmpty())) {
            Thread.sleep(10);
        }
        // A process started in the background of a shell ignores INT, which TERM then stands in for.
        new ProcessBuilder("sh", "-c", "kill -" + signal + " " + first.pid())
                .start()
                .waitFor();
        if (!first.waitFor(1, TimeUnit.SECONDS)) {
            first.destroy();
        }
        first.waitFor();
        Path finishedPair = out.resolve("blocks/002/attempt-1/baseline/load.jsonl");
        String before = Files.readString(finishedPair);

        assertThat(shell().run("runs").out()).contains("unfinished");
        assertThat(processes.engines()).as("at the next start at the latest").isEmpty();
        assertThat(shell().run("report", out).out()).contains("UNFINISHED");
        assertThat(shell().run("verify", out).status()).isEqualTo(3);
        refusesWhileChanged(source, out, "identity has changed: sources");
        refusesWhileChanged(file, out, "spec.json has changed");

        Shell.Ran resumed = shell().run("resume --json", out);
        assertThat(resumed.status()).as(resumed.out() + resumed.err()).isIn(0, 1, 4);
        assertThat(resumed.number("/pairs")).isEqualTo(4);
        assertThat(resumed.err()).doesNotContain("pair 2:").contains("pair 4:");
        assertThat(finishedPair).hasContent(before);
        assertThat(resumed.json().path("differences").toString())
                .contains("--speedup 2", "env MAX_NUM_BATCHED_TOKENS", "8192")
                .doesNotContain("--port");
        assertThat(shell().run("verify", out).status()).isZero();
        Processes.holdNoSecret(out, SECRET);
        Processes.holdNoSecret(folder.resolve("home"), SECRET);
    }

    private void refusesWhileChanged(Path file, Path run, String message) throws IOException {
        String content = Files.readString(file);
        Files.writeString(file, content + " ");
        Shell.Ran ran = shell().run("resume", run);
        assertThat(ran.status()).isEqualTo(2);
        assertThat(ran.err()).contains(message);
        Files.writeString(file, content);
    }
}
