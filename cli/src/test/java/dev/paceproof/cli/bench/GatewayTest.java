package dev.paceproof.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.paceproof.cli.Shell;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers that are not where, or what, a client would first assume. */
class GatewayTest {
    private static final String ANSWER = """
            data: {"choices":[{"delta":{"content":"one"},"finish_reason":"length"}],"usage":{"prompt_tokens":9,"completion_tokens":1}}

            data: [DONE]

            """;

    private record Reply(int status, String body) {}

    @TempDir
    Path folder;

    /** The function gets the path with its query, and the body. */
    private Shell.Ran bench(String base, String flags, BiFunction<String, String, Reply> answers) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                Reply reply = answers.apply(
                        exchange.getRequestURI().toString(),
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8));
                exchange.getResponseHeaders()
                        .set("Location", "https://example.invalid/v2/chat/completions?key=hush-hush");
                exchange.sendResponseHeaders(reply.status, 0);
                exchange.getResponseBody().write(reply.body.getBytes(UTF_8));
            }
        });
        server.start();
        try {
            return new Shell(folder, Map.of())
                    .run(
                            ("bench --json --requests 2 --warmup 0 --output-tokens 1 " + flags).strip(),
                            "--url",
                            "http://127.0.0.1:" + server.getAddress().getPort() + base);
        } finally {
            server.stop(0);
        }
    }

    private static String error(Shell.Ran ran) {
        assertThat(ran.status()).isEqualTo(1);
        return ran.json().at("/errors/0/message").asString();
    }

    @ParameterizedTest
    @CsvSource({
        "/v1beta/openai/, /v1beta/openai/chat/completions, /v1beta/openai/models",
        "/api/paas/v4, /api/paas/v4/chat/completions, none",
        "/team, /team/v1/chat/completions, none",
        "/openai/v1, /openai/v1/chat/completions, /openai/v1/models",
        "/openai/deployments/d/chat/completions?api-version=1, /openai/deployments/d/chat/completions?api-version=1, none",
        "/openai/deployments/d?api-version=1, /openai/deployments/d/chat/completions?api-version=1, none"
    })
    void aUrlOfAnyDepthWorks(String base, String chat, String models) throws IOException {
        Shell.Ran ran = bench(
                base,
                "",
                (path, _) -> path.equals(chat)
                        ? new Reply(200, ANSWER)
                        : path.equals(models) ? new Reply(200, "{\"data\":[{\"id\":\"m\"}]}") : new Reply(404, ""));
        assertThat(ran.status()).as(ran.out()).isZero();
        assertThat(ran.json().at("/engine/model").asString()).isEqualTo(models.equals("none") ? "default" : "m");
    }

    @Test
    void aLostRequestShowsItsPathAndARedirectItsAddress() throws IOException {
        assertThat(error(bench("/x", "", (_, _) -> new Reply(404, "")))).contains("/x/v1/chat/completions", "--path");
        assertThat(error(bench("", "", (_, _) -> new Reply(307, "{}"))))
                .contains("307", "https://example.invalid/v2/chat/completions")
                .doesNotContain("hush");
    }

    @Test
    void aFirstModelThatCannotChatIsExplained() throws IOException {
        BiFunction<String, String, Reply> server = (path, body) -> path.equals("/v1/models")
                ? new Reply(200, "{\"data\":[{\"id\":\"embedder\"},{\"id\":\"talker\"}]}")
                : !path.endsWith("completions")
                        ? new Reply(404, "")
                        : body.contains("talker") ? new Reply(200, ANSWER) : new Reply(400, "{\"error\":\"no chat\"}");
        assertThat(error(bench("", "", server))).contains("no chat", "embedder, talker", "--model");
        assertThat(bench("", "--model talker", server).status()).isZero();
    }

    @Test
    void theRefusalThatStillStandsIsTheOneShown() throws IOException {
        BiFunction<String, String, Reply> server = (path, body) -> !path.endsWith("completions")
                ? new Reply(404, "")
                : body.contains("ignore_eos")
                        ? new Reply(400, "Unknown parameter: ignore_eos")
                        : body.contains("\"max_tokens")
                                ? new Reply(400, "max_tokens is not supported; use max_completion_tokens")
                                : body.contains("\"temperature\":0")
                                        ? new Reply(400, "temperature must be 1")
                                        : new Reply(200, ANSWER);
        assertThat(error(bench("", "", server))).contains("temperature must be 1", "--temperature");
        assertThat(bench("", "--temperature 1", server).status()).isZero();
    }
}
