package dev.paceproof.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.cli.Shell.Ran;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.simulator.Simulator;
import dev.paceproof.testing.tags.WallClock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchCommandTest {
    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void openShell() {
        shell = new Shell(folder, Map.of());
    }

    @Test
    void aRunLeavesItsResultItsRequestsAndAReportAndVerifies() throws IOException {
        try (Simulator server = Simulator.start("--ttft-ms", "5", "--token-ms", "1", "--api-key", "hunter2-hunter2")) {
            Ran ran = shell.run(
                    "bench --json --input-tokens 32,64 --output-tokens 8 --requests 6 --warmup 3 --concurrency 2 --api-key hunter2-hunter2 --url",
                    server.url() + "/v1",
                    "--out",
                    folder.resolve("run"));
            assertThat(ran.status()).isZero();
            assertThat(ran.json().required("tokens").toString()).startsWith("{\"input\":288,\"output\":48,");
            assertThat(ran.json().required("metrics").propertyNames())
                    .containsExactlyInAnyOrder(
                            "ttft_ms",
                            "first_answer_ms",
                            "tpot_ms",
                            "itl_ms",
                            "chunk_gap_ms",
                            "e2e_ms",
                            "e2e_from_schedule_ms",
                            "send_lag_ms");
            assertThat(ran.number("/tiers/64/tokens/input")).isEqualTo(192);
            assertThat(ran.number("/server/output_tokens")).isEqualTo(48);
            assertThat(ran.number("/server/ttft_ms")).isPositive();
            assertThat(ran.requests())
                    .hasSize(6)
                    .allMatch(request -> !request.text().isEmpty());
            assertThat(ran.runDir().resolve("report.html")).content().contains("<svg", "a simulation of vLLM");
            try (Stream<Path> files = Files.walk(ran.runDir())) {
                files.filter(Files::isRegularFile)
                        .forEach(file -> assertThat(file).content().doesNotContain("hunter2"));
            }
            assertThat(shell.run("verify", ran.runDir()).status()).isZero();
            assertThat(shell.run("report --json", ran.runDir()).json()).isEqualTo(ran.json());
            assertThat(shell.run("runs").out()).contains("bench", "tokens/s");

            Path log = ran.runDir().resolve("requests.jsonl");
            Files.write(log, Files.readAllLines(log).subList(1, 6));
            assertThat(shell.run("verify", ran.runDir()).status()).isEqualTo(3);
        }
    }

    @Test
    void failedRequestsExitOneAndAreNamed() {
        try (Simulator server = Simulator.start("--token-ms", "0", "--fault", "stream-error", "--fault-every", "2")) {
            Ran ran = shell.run("bench --requests 4 --warmup 0 --output-tokens 8 --url", server.url());
            assertThat(ran.status()).isEqualTo(1);
            assertThat(ran.out()).contains("PARTLY FAILED", "2 of 4 requests", "error:", "(2 requests)");
        }
    }

    @Test
    void aServerThatIsDownGivesAResultThatSaysSo() throws IOException {
        // The port is held and never listened on, so nothing else can answer there.
        try (Socket held = new Socket()) {
            held.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            Ran ran = shell.run("bench --json --timeout 2 --url", "127.0.0.1:" + held.getLocalPort());
            assertThat(ran.status()).isEqualTo(1);
            assertThat(ran.json().at("/errors/0/message").asString()).contains("" + held.getLocalPort());
            assertThat(ran.json().at("/output_tokens_per_s").isNull()).isTrue();
            assertThat(shell.run("verify", ran.runDir()).status()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--input-tokens 4000, the server has 1024",
        "--dataset missing.jsonl, missing.jsonl does not exist",
        "--ceiling ttf=1s, --ceiling must be one of",
        "--ceiling ttft=500, a time with its unit",
        "'--sweep-concurrency 1,0', --sweep-concurrency must be",
        "--csv ., Cannot write"
    })
    void aWrongCallExitsTwoAndLeavesNoFolder(String flags, String message) {
        try (Simulator server = Simulator.start("--context-tokens", "1024")) {
            Ran ran = shell.run("bench " + flags + " --url", server.url(), "--out", folder.resolve("run"));
            assertThat(ran.status()).isEqualTo(2);
            assertThat(ran.err()).contains(message);
            assertThat(folder.resolve("run")).doesNotExist();
        }
    }

    @Test
    void aSweepFromAFileMeasuresEachLoadWithFreshPrompts() throws IOException {
        try (Simulator server = Simulator.start("--ttft-ms", "2", "--token-ms", "0")) {
            Path file = Files.writeString(folder.resolve("sweep.yaml"), """
                    url: %s
                    workload: {output_tokens: 4, requests: 4}
                    sweep: {concurrency: [1, 4]}
                    rounds: 2
                    ceilings: {e2e: 1m}
                    """.formatted(server.url()));
            Ran ran = shell.run("bench --json", file);
            assertThat(ran.number("/points/1/load")).isEqualTo(4);
            assertThat(ran.number("/points/1/goodput/requests")).isEqualTo(8);
            assertThat(ran.number("/points/0/round_output_tokens_per_s/n")).isEqualTo(2);
            assertThat(ran.number("/requests/completed")).isEqualTo(16);
            assertThat(ran.requests())
                    .extracting(RequestRecord::prompt)
                    .hasSize(16)
                    .doesNotHaveDuplicates();
            assertThat(ran.runDir().resolve("report.html")).content().contains("Latency against throughput");
            assertThat(Files.readAllLines(ran.runDir().resolve("summary.csv")))
                    .hasSize(3)
                    .last()
                    .asString()
                    .startsWith("4,8,0,1024,32,");
            assertThat(shell.run("verify", ran.runDir()).status()).isZero();
        }
    }

    /** With two slots, a third request waits for a whole answer, which leaves 600 ms to spare on either side. */
    @Test
    @WallClock
    void aSearchFindsTheServersSlots() {
        try (Simulator server = Simulator.start("--slots", "2", "--ttft-ms", "1", "--token-ms", "1200")) {
            Ran ran = shell.run(
                    "bench --json --search concurrency --concurrency 2 --requests 3 --duration 500ms --warmup 0 --output-tokens 2 --ceiling ttft=600ms --url",
                    server.url());
            assertThat(ran.json().required("search").toString())
                    .isEqualTo("{\"highest_load\":2.0,\"lowest_broken_load\":3.0}");
        }
    }

    @Test
    void laterTurnsCarryTheServersAnswers() throws IOException {
        try (ScriptedChat server = ScriptedChat.counting(ScriptedChat::words)) {
            Ran ran = shell.run("bench --json --turns 2 --requests 2 --warmup 0 --output-tokens 4 --url", server.url());
            assertThat(ran.requests()).hasSize(2);
            assertThat(server.seen.getLast().body().at("/messages/1/content").asString())
                    .isEqualTo("one two three four");
        }
    }

    @Test
    void aSecretThatTheServerQuotesReachesNoResultAndNoLog() throws IOException {
        try (ScriptedChat server = ScriptedChat.counting(ScriptedChat::words)) {
            Ran ran = shell.run(
                    "bench --json --requests 1 --extra-body {\"api_key\":\"hunter2-hunter2\"} --url", server.url());
            assertThat(ran.out() + ran.err() + ran.requests())
                    .contains("I do not know REDACTED")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void anAnswerStaysTextInASpreadsheet() throws IOException {
        try (ScriptedChat server = new ScriptedChat(_ -> Map.of("completion_tokens", 4), " =HYPERLINK(\"x\"),\n")) {
            Path csv = folder.resolve("new/requests.csv");
            shell.run("bench --requests 1 --output-tokens 4 --url", server.url(), "--csv", csv);
            assertThat(csv)
                    .content()
                    .startsWith("\"load\",\"index\"")
                    .endsWith(",,\"' =HYPERLINK(\"\"x\"\"),\n two three four\"\r\n");
        }
    }
}
