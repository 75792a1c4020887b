package dev.paceproof.checks.fidelity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.load.http.Server;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.WorkloadKeys;
import dev.paceproof.spec.read.WorkloadReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/**
 * Scoring, against what vLLM 0.32 and Ollama 0.24 really replied with SmolLM2-135M-Instruct. To record again, serve the
 * model under the name below, and set RECORD_VLLM or RECORD_OLLAMA to the server's URL.
 */
class RecordedScoringTest {
    private static final Workload WORKLOAD =
            WorkloadReader.read(Settings.of(null).root(WorkloadKeys.SECTION), Map.of());

    private record Call(String path, JsonNode request, JsonNode reply) {}

    private final List<Call> calls = new ArrayList<>();

    private static RequestRecord answer(String... tokens) {
        int[] chars = Stream.of(tokens).mapToInt(String::length).toArray();
        Chunks chunks = new Chunks(
                new long[tokens.length],
                Stream.of(tokens).mapToInt(_ -> 1).toArray(),
                chars,
                "c".repeat(tokens.length));
        return new RequestRecord(
                0,
                "t",
                Prompt.of("What is the capital of France?"),
                8,
                0,
                0,
                0,
                1,
                null,
                "length",
                String.join("", tokens),
                "",
                "",
                null,
                tokens.length,
                null,
                RequestRecord.CountSource.USAGE,
                null,
                chunks,
                null);
    }

    @ParameterizedTest
    @CsvSource({"vllm, smol", "ollama, smol:q8_0"})
    void aWrongWordHasALargeMargin(String dialect, String model) throws Exception {
        Path file = Path.of("src/test/resources", dialect + "-scoring.jsonl");
        String real = System.getenv("RECORD_" + dialect.toUpperCase(Locale.ROOT));
        if (real == null) {
            Files.readAllLines(file).forEach(line -> calls.add(Json.MAPPER.readValue(line, Call.class)));
        }
        HttpServer replay = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        replay.createContext("/", exchange -> serve(exchange, real));
        replay.start();
        AnswerScore score;
        try (Server server =
                Server.at(URI.create("http://127.0.0.1:" + replay.getAddress().getPort()), new TreeMap<>())) {
            Scorer scorer = Scorer.of(
                            server, new Capabilities(dialect, null, model, null, true, false, true, false), WORKLOAD)
                    .orElseThrow();
            score = scorer.score(new AnswerPair(
                    1,
                    Phase.LOAD,
                    answer("The", " capital", " of", " France", " is", " Paris"),
                    answer("The", " capital", " of", " France", " is", " Rome")));
        } finally {
            replay.stop(0);
        }
        if (real != null) {
            Files.write(
                    file, calls.stream().map(Json.MAPPER::writeValueAsString).toList());
        }
        assertThat(score.baseline().margins()).hasSize(6).containsOnly(0);
        assertThat(score.candidate().recount()).isEqualTo(6);
        assertThat(score.candidate().excerpt().stream().filter(token -> token.margin() > 0))
                .singleElement()
                .satisfies(token -> {
                    assertThat(List.of(token.text(), token.best())).containsExactly(" Rome", " Paris");
                    assertThat(token.margin()).isGreaterThan(2);
                });
    }

    private void serve(HttpExchange exchange, String real) throws IOException {
        String path = exchange.getRequestURI().getPath();
        JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
        Predicate<Call> same =
                call -> call.path().equals(path) && call.request().equals(request);
        if (real != null && calls.stream().noneMatch(same)) {
            try (Server engine = Server.at(URI.create(real), new TreeMap<>())) {
                calls.add(new Call(
                        path,
                        request,
                        engine.post(path, request, Duration.ofMinutes(2)).json()));
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
        }
        Optional<Call> known = calls.stream().filter(same).findFirst();
        byte[] body = known.map(call -> call.reply().toString())
                .orElse("not recorded: " + request)
                .getBytes(UTF_8);
        exchange.sendResponseHeaders(known.isPresent() ? 200 : 404, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
