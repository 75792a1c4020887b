package dev.paceproof.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.load.record.Recording;
import dev.paceproof.load.record.RecordingProxy;
import dev.paceproof.simulator.Simulator;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordTest {
    private static final String KEY = "not-a-real-credential";
    private static final String TOOLS =
            "'tools':[{'type':'function','function':{'name':'log_in','parameters':{'type':'object','properties':{'password':{'type':'string'}}}}}]";
    private static final String FIRST = "{'role':'user','content':'Use log_in with " + KEY + ".'}";

    @TempDir
    Path folder;

    private static HttpResponse<String> post(HttpClient client, int port, String fields) throws Exception {
        return client.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/chat/completions"))
                        .header("Authorization", "Bearer " + KEY)
                        .POST(HttpRequest.BodyPublishers.ofString(
                                ("{'model':'any','user':'someone'," + fields + "}").replace('\'', '"')))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void trafficIsPassedOnAndRecordedAsSessionsThatReplayWithNoSecret() throws Exception {
        Path file = folder.resolve("traffic.jsonl");
        try (Simulator server = Simulator.start(
                "--realistic", "--prefix-cache", "--api-key", KEY, "--ttft-ms", "1", "--token-ms", "0")) {
            try (Recording recording = new Recording(file, Map.of());
                    RecordingProxy proxy = new RecordingProxy(
                            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                            server.url().resolve("/v1"),
                            recording,
                            _ -> {});
                    HttpClient client = HttpClient.newHttpClient()) {
                assertThat(post(
                                        client,
                                        proxy.port(),
                                        TOOLS + ",'stream':true,'max_tokens':40,'messages':[" + FIRST + "]")
                                .body())
                        .contains("tool_calls", "[DONE]");
                assertThat(post(client, proxy.port(), "'messages':[]").statusCode())
                        .isEqualTo(400);
                post(
                        client,
                        proxy.port(),
                        "'api_key':'another-credential','max_tokens':900,'temperature':0,'messages':[{'role':'user','content':'Hello.'}]");
                Thread.sleep(200);
                post(
                        client,
                        proxy.port(),
                        TOOLS + ",'messages':[" + FIRST
                                + ",{'role':'assistant','content':null,'tool_calls':[{'id':'c','type':'function','function':{'name':'log_in','arguments':'{}'}}]},"
                                + "{'role':'tool','tool_call_id':'c','content':'Done.'}]");
            }
            assertThat(file)
                    .content(UTF_8)
                    .contains("\"password\":{\"type\":\"string\"}")
                    .doesNotContain("credential", "someone");

            Shell.Ran ran = new Shell(folder, Map.of())
                    .run("bench --json --no-shuffle --api-key " + KEY + " --url " + server.url() + " --dataset", file);
            assertThat(ran.status()).as(ran.err()).isZero();
            List<RequestRecord> replayed = ran.requests();
            assertThat(replayed)
                    .extracting(request -> request.prompt().messages().size())
                    .containsExactly(1, 3, 1);
            assertThat(replayed.getFirst().toolCalls()).startsWith("log_in");
            assertThat(replayed.get(1).sentUs() - replayed.getFirst().endedUs()).isGreaterThanOrEqualTo(200_000);
            assertThat(replayed.get(1).cachedTokens()).isPositive();
            assertThat(replayed.getLast().finishReason())
                    .as("a limit is not a length")
                    .isEqualTo("stop");
        }
    }

    @Test
    void aFileIsNeverReplaced() throws IOException {
        Path file = Files.writeString(folder.resolve("traffic.jsonl"), "mine");
        assertThat(new Shell(folder, Map.of())
                        .run("record --url http://127.0.0.1:1 --port 0 --out", file)
                        .err())
                .contains("Name a new file");
        assertThat(file).hasContent("mine");
    }
}
