package dev.paceproof.cli.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.testing.tags.WallClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** try, bisect and tune, on simulators that run as processes. */
@Timeout(400)
class SearchesTest {
    private static final String REST = """
        workload: {requests: 6, concurrency: 6, input_tokens: 48, output_tokens: 32, warmup: 1}
        policy: {min_pairs: 4, max_pairs: 20, min_scored_answers: 12, max_repeats: 0}
        checks: {canary_repeats: 1, sampling_prompts: 0, coverage: off}
        """;

    @TempDir
    Path folder;

    private final Processes processes = new Processes();

    private Shell shell() {
        return new Shell(folder, Map.of("PATH", System.getenv("PATH")));
    }

    @AfterEach
    void noEngineIsLeft() {
        assertThat(processes.engines()).isEmpty();
    }

    private Path spec(String flags, String own) throws IOException {
        return Files.writeString(
                folder.resolve("spec.yaml"),
                "engine: {command: " + Json.MAPPER.writeValueAsString(processes.engine(flags)) + "}\n" + REST + own);
    }

    private void git(String... arguments) throws Exception {
        Process git = new ProcessBuilder(Stream.concat(
                                Stream.of("git", "-c", "user.name=t", "-c", "user.email=t@example.invalid"),
                                Stream.of(arguments))
                        .toList())
                .directory(folder.resolve("repo").toFile())
                .redirectErrorStream(true)
                .start();
        String said = new String(git.getInputStream().readAllBytes(), UTF_8);
        assertThat(git.waitFor()).as(said).isZero();
    }

    /** An engine whose source is a file of flags, and whose build fails on the word "broken". */
    private Path sourceSpec() throws Exception {
        Files.createDirectory(folder.resolve("repo"));
        git("init", "-q");
        Files.writeString(
                folder.resolve("repo/run.sh"),
                "exec " + processes.engine("$(cat built)").replace("{port}", "$1") + "\n");
        commit("--token-ms 10", "The start");
        git("tag", "start");
        return Files.writeString(folder.resolve("spec.yaml"), """
            source: {repo: repo}
            build: {command: "! grep -q broken flags && cat flags $(ls more 2>/dev/null) > built"}
            engine: {command: "sh run.sh {port}"}
            """ + REST);
    }

    private void commit(String flags, String subject) throws Exception {
        Files.writeString(folder.resolve("repo/flags"), flags + "\n");
        git("add", "-A");
        git("commit", "-q", "--allow-empty", "-m", subject);
    }

    private JsonNode verified(Shell.Ran ran, int status) {
        assertThat(ran.status())
                .as(ran.out()
                                .lines()
                                .filter(line -> line.startsWith("  \"summary"))
                                .toList()
                        + ran.err())
                .isEqualTo(status);
        Shell.Ran verified = shell().run("verify", ran.runDir());
        assertThat(verified.status()).as(verified.out() + verified.err()).isZero();
        assertThat(shell().run("report --html " + folder.resolve("report.html"), ran.runDir())
                        .status())
                .isZero();
        return ran.json();
    }

    @Test
    @WallClock
    void aLedgerGivesUpCheaplyAndPromotesOnlyWhatIsProved() throws Exception {
        Path file = sourceSpec();
        Path ledger = folder.resolve("ledger");
        Path more = folder.resolve("repo/more");
        String attempt = "try --json --ledger " + ledger + " " + file + " --note";
        assertThat(shell().run(attempt, "plan", "--dry-run").status()).isZero();
        assertThat(ledger).doesNotExist();

        Files.writeString(more, "--token-ms 40");
        assertThat(verified(shell().run(attempt, "=a new file, and slower"), 1)
                        .path("launches")
                        .asInt())
                .isEqualTo(2);

        Files.writeString(more, "--speedup 3 --fault garbage");
        JsonNode broken = verified(shell().run(attempt, "garbage"), 3);
        assertThat(broken.path("launches").asInt()).isEqualTo(1);
        assertThat(broken.path("promoted").asBoolean()).isFalse();
        assertThat(shell().run(attempt, "again").warnings()).contains("attempt 2 tried the very same change");

        Files.writeString(more, "--speedup 2");
        JsonNode gain = verified(shell().run(attempt, "twice as fast"), 0);
        assertThat(gain.at("/best/attempt").asInt()).isEqualTo(4);

        Files.writeString(more, "--speedup 5");
        JsonNode further = verified(shell().run(attempt, "faster still"), 0);
        assertThat(further.at("/total/speedup").asDouble())
                .isGreaterThan(further.path("speedup").asDouble());

        Shell.Ran history = shell().run("history --json --ledger", ledger);
        assertThat(history.out()).contains("twice as fast", "garbage");
        assertThat(shell().run("history --csv --ledger", ledger).out())
                .contains("'=a new file")
                .hasLineCount(6);
        assertThat(shell().run(attempt, "looser", "--min-gain", "0.1%").err()).contains("The ledger froze its terms");
    }

    @Test
    @WallClock
    void aSlowCommitIsFoundPastOneThatDoesNotBuild() throws Exception {
        Path file = sourceSpec();
        commit("--token-ms 10", "Harmless");
        commit("--token-ms 20", "Wait longer");
        commit("broken", "Does not build");
        commit("--token-ms 20", "Mend the build");
        commit("--token-ms 20", "Harmless too");

        JsonNode found = verified(shell().run("bisect --json --good start --bad HEAD", file), 0);

        assertThat(found.path("finding").asString()).isEqualTo("slower");
        assertThat(found.path("bug_report").asString())
                .contains("Wait longer", "First bad: " + found.path("culprit").asString());
    }

    @Test
    void wrongOutputIsFoundWithItsFirstDivergingToken() throws Exception {
        Path file = spec("", """
            versions:
              a: {}
              b: {args: --rounding honest}
              c: {args: --fault exit-at-start}
              d: {args: --rounding honest}
              e: {args: --rounding q4}
              f: {args: --rounding q4}
            """);
        Path out = folder.resolve("home/runs/killed");
        processes.killDuring("002", "bisect", file, out);

        JsonNode found = verified(shell().run("resume --json", out), 0);

        assertThat(found.path("culprit").asString()).isEqualTo("e");
        assertThat(found.path("last_good").asString()).isEqualTo("d");
        assertThat(found.path("bug_report").asString()).contains("The first diverging token");
    }

    @Test
    @WallClock
    void endsThatDoNotDifferHaveNoCulprit() throws Exception {
        JsonNode found = verified(
                shell().run(
                                "bisect --json",
                                spec("", "versions: {a: {args: --token-ms 10}, b: {}, c: {args: --token-ms 4}}")),
                1);

        assertThat(found.path("culprit").isNull()).isTrue();
        assertThat(found.path("summary").asString()).contains("The ends do not differ");
    }

    @Test
    @WallClock
    void aTuningProvesTheFlagThatHelpsAndNotTheFasterOneThatDamages() throws Exception {
        Path file = spec("--token-ms 12", """
            factors:
              kernel: {args: [--speedup, 2]}
              lossy: {args: [--token-ms, 4, --rounding, q4]}
              huge: {args: [--fault, exit-at-start]}
            """);

        JsonNode tuned = verified(shell().run("tune --json --max-launches 30", file), 0);

        assertThat(tuned.path("winner").asString()).isEqualTo("kernel");
        assertThat(tuned.path("launches").asInt()).isLessThanOrEqualTo(30);
        assertThat(tuned.path("variants").findValues("out_of_memory")).anyMatch(JsonNode::asBoolean);
    }

    @Test
    @WallClock
    void goodputIsFoundForEachLaunchByALoadSearch() throws Exception {
        Path file = spec("--token-ms 6 --slots 1", "factors: {slots: {flag: --slots, values: [4]}}");

        JsonNode tuned = verified(
                shell().run("tune --json --max-launches 24 --primary-metric goodput --ttft-p99 120ms", file), 0);

        assertThat(tuned.path("winner").asString()).isEqualTo("slots=4");
        assertThat(tuned.path("speedup").asDouble()).isGreaterThan(2);
    }

    @Test
    void aChangeThatLeftNoTraceIsCalledThat() throws Exception {
        String sides =
                "baseline: {}\ncandidate: {args: --speculate 3, collect: echo kernel=fused, expect: {log: [--speculate], collect: [kernel=%s]}}";
        assertThat(verified(shell().run("compare --json --no-timing", spec("", sides.formatted("fused"))), 0)
                        .path("verdict")
                        .asString())
                .isEqualTo("correct");
        assertThat(verified(shell().run("compare --json --no-timing", spec("", sides.formatted("other"))), 5)
                        .path("reason_codes")
                        .toString())
                .contains("no_effect");
    }
}
