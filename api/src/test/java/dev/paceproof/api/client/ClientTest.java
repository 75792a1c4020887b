package dev.paceproof.api.client;

import static dev.paceproof.testing.http.ScriptedServer.cutShort;
import static dev.paceproof.testing.http.ScriptedServer.hangUp;
import static dev.paceproof.testing.http.ScriptedServer.json;
import static dev.paceproof.testing.http.ScriptedServer.page;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.views.Event;
import dev.paceproof.api.views.Stage;
import dev.paceproof.api.views.SubmissionView;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.testing.http.ScriptedServer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClientTest {
    private static final String FLEET = "{\"workers\": [], \"queues\": [], \"tasks\": []}";

    private static Client client(ScriptedServer server) {
        return new Client(server.url(), "", Duration.ZERO);
    }

    /** A submission that has gone through these stages. */
    private static HttpHandler submission(Stage... stages) {
        List<Event> events = IntStream.range(0, stages.length)
                .mapToObj(i -> new Event(i + 1, stages[i], Instant.EPOCH, Json.MAPPER.createObjectNode()))
                .toList();
        Stage last = stages.length == 0 ? Stage.COMMITTED : stages[stages.length - 1];
        return json(
                200,
                Json.pretty(new SubmissionView(
                        "s",
                        "c",
                        1,
                        "",
                        new Commitment("c", "", "", "", "", "", ""),
                        last,
                        last.settled(),
                        null,
                        null,
                        null,
                        null,
                        null,
                        Instant.EPOCH,
                        null,
                        events,
                        null,
                        null,
                        null)));
    }

    @Test
    void whateverTheServerGetsWrongIsItsFailure() throws IOException {
        Map<String, HttpHandler> faults = Map.of(
                "HTTP 500. Its log says why.", json(500, "{\"message\": \"Its log says why.\"}"),
                "HTTP 502", page(502),
                "HTTP 503", json(503, ""),
                "broke off", cutShort(),
                "broke off its answer", hangUp(),
                "not the JSON", json(200, "{\"workers\": ["),
                "not the JSON that", json(200, "{\"workers\": 3}"),
                "it has no workers", json(200, "{}"),
                "it has no content", json(200, "null"),
                "it has no name", json(200, FLEET.replaceFirst("\\[]", "[{}]")));
        for (Map.Entry<String, HttpHandler> fault : faults.entrySet()) {
            try (ScriptedServer server = new ScriptedServer(fault.getValue())) {
                assertThatThrownBy(client(server)::fleet)
                        .as(fault.getKey())
                        .isInstanceOf(ServerFailure.class)
                        .hasMessageContaining(fault.getKey());
            }
        }
    }

    @Test
    void aRefusalOrAnotherSiteIsTheCallersMistake() throws IOException {
        Map<String, HttpHandler> answers = Map.of(
                "This needs the token.",
                        json(401, "{\"code\": \"token_needed\", \"message\": \"This needs the token.\"}"),
                "HTTP 404. Is it a Paceproof server?", page(404),
                "HTTP 301", page(301),
                "with a web page", page(200));
        for (Map.Entry<String, HttpHandler> answer : answers.entrySet()) {
            try (ScriptedServer server = new ScriptedServer(answer.getValue())) {
                assertThatThrownBy(() -> client(server).patient().fleet())
                        .isInstanceOf(InputException.class)
                        .hasMessageContaining(answer.getKey());
                assertThat(server.requests()).hasSize(1);
            }
        }
    }

    @Test
    void silenceIsAWrongAddressUntilTheAddressHasAnswered() throws Exception {
        Client answered;
        Client fresh;
        try (ScriptedServer server = new ScriptedServer(json(200, FLEET))) {
            answered = client(server);
            fresh = client(server);
            assertThat(answered.fleet().workers()).isEmpty();
        }
        assertThatThrownBy(fresh::fleet).isInstanceOf(InputException.class).hasMessageContaining("No server answers");
        assertThatThrownBy(answered::fleet).isInstanceOf(ServerFailure.class);
    }

    @Test
    void keysOfALaterReleaseAreIgnored() throws Exception {
        try (ScriptedServer server = new ScriptedServer(json(200, FLEET.replace("{", "{\"regions\": 2, ")))) {
            assertThat(client(server).fleet().tasks()).isEmpty();
        }
    }

    @Test
    void textStaysInsideItsPartOfThePath() throws Exception {
        try (ScriptedServer server = new ScriptedServer(json(200, "bytes"))) {
            client(server).manifest("../jobs?x=#");
            assertThat(server.requests()).containsExactly("GET /api/campaigns/..%2Fjobs%3Fx%3D%23/manifest");
        }
    }

    @Test
    void followingOutlastsARestartAndTellsEachEventOnce() throws Exception {
        try (ScriptedServer server = new ScriptedServer(
                submission(Stage.COMMITTED),
                cutShort(),
                page(502),
                json(503, ""),
                json(429, ""),
                submission(Stage.COMMITTED, Stage.PICKED_UP),
                json(500, ""),
                submission(Stage.COMMITTED, Stage.PICKED_UP, Stage.REJECTED))) {
            Client client = client(server);
            List<Stage> told = new ArrayList<>();

            new Workflows(client).follow(client.submission("s"), event -> told.add(event.stage()));

            assertThat(told).containsExactly(Stage.COMMITTED, Stage.PICKED_UP, Stage.REJECTED);
        }
    }

    @Test
    void followingGivesUpOnAServerThatKeepsFailingOrLosesEvents() throws Exception {
        for (HttpHandler fault : List.of(json(500, ""), submission(Stage.COMMITTED), submission())) {
            try (ScriptedServer server = new ScriptedServer(submission(Stage.COMMITTED, Stage.PICKED_UP), fault)) {
                Client client = client(server);
                SubmissionView start = client.submission("s");
                assertThatThrownBy(() -> new Workflows(client).follow(start, _ -> {}))
                        .isInstanceOf(ServerFailure.class);
                assertThat(server.requests()).hasSizeBetween(2, 4);
            }
        }
    }

    @Test
    void aJobIsNeverSentTwice() throws IOException {
        try (ScriptedServer server = new ScriptedServer(cutShort())) {
            assertThatThrownBy(() -> client(server).sendJob(new byte[1], "h100", false))
                    .isInstanceOf(ServerFailure.class);
            assertThat(server.requests()).containsExactly("POST /api/jobs?hardware=h100&dry_run=false");
        }
    }
}
