package dev.paceproof.load.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.dialects.spi.Reply;
import dev.paceproof.evidence.input.InputException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ServerTest {
    private static final Duration PATIENT = Duration.ofSeconds(30);

    @ParameterizedTest
    @CsvSource({
        "http://h, h, 80, /x",
        "HTTP://h:81/, h, 81, /x",
        "https://h/v1, h, 443, /x",
        "http://my_engine:8000/v1/, my_engine, 8000, /x",
        "http://[::1]:9/team/a/v1/chat/completions, ::1, 9, /team/a/x",
        "http://h/av1?api-version=2, h, 80, /av1/x?api-version=2"
    })
    void readsAUrlHoweverItIsWritten(String url, String host, int port, String target) {
        Address address = Address.of(URI.create(url));
        assertThat(List.of(address.host(), address.port(), address.target("/x")))
                .containsExactly(host, port, target);
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost:8000", "ftp://h", "http:///v1", "http://u:hunter2@h:99999"})
    void refusesAUrlThatNamesNoServer(String url) {
        assertThatThrownBy(() -> Address.of(URI.create(url)))
                .isInstanceOf(InputException.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void sendsHeadersCredentialsAndJson() throws Exception {
        try (FakeServer fake = new FakeServer(call -> call.reply(200, call.body()));
                Server server = Server.at(
                        URI.create("http://me:p%40ss+@localhost:" + fake.port() + "/gateway/v1"),
                        new TreeMap<>(Map.of("user-agent", "mine")))) {
            assertThat(server.post("/echo", Map.of("a", "語"), PATIENT)
                            .json()
                            .path("a")
                            .asString())
                    .isEqualTo("語");
            assertThat(fake.calls.getFirst().path()).isEqualTo("/gateway/echo");
            assertThat(fake.calls.getFirst().headers())
                    .containsEntry("Authorization", "Basic bWU6cEBzcys=")
                    .containsEntry("User-Agent", "mine")
                    .containsEntry("Host", "localhost:" + fake.port());
            assertThat(server.toString()).isEqualTo("http://localhost:" + fake.port() + "/gateway");
            assertThat(fake.fallsIdle()).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({"X-A,'secret\r\nX-B: 1',/", "X A,secret,/", "content-length,5,/", "X-A,secret,/a b"})
    void refusesWhatWouldBreakARequestsFraming(String name, String value, String path) {
        try (Server server = Server.at(URI.create("http://127.0.0.1"), new TreeMap<>(Map.of(name, value)))) {
            assertThatThrownBy(() -> server.postHead(path))
                    .isInstanceOf(InputException.class)
                    .hasMessageNotContaining("secret");
        }
    }

    @Test
    void masksKeysThatARefusalQuotes() throws Exception {
        try (FakeServer fake = new FakeServer(
                call -> call.reply(403, call.path() + " " + call.headers().get("X-Api-Key")))) {
            Server server = Server.at(
                    URI.create("http://127.0.0.1:" + fake.port() + "?version=2026-01&key=in-query"),
                    new TreeMap<>(Map.of("X-Api-Key", "in-header")));
            assertThat(server.get("/x", PATIENT).body()).isEqualTo("/x?version=2026-01&key=*** ***");
        }
    }

    @Test
    void followsNoRedirect() throws Exception {
        try (FakeServer fake = new FakeServer(
                call -> call.write("HTTP/1.1 302 Found\r\nLocation: /other\r\nContent-Length: 2\r\n\r\n<a"))) {
            Reply reply = fake.client().get("/", PATIENT);
            assertThat(reply.status()).isEqualTo(302);
            assertThat(reply.ok()).isFalse();
            assertThat(reply.json().isMissingNode()).isTrue();
            assertThat(fake.calls).hasSize(1);
        }
    }

    @Test
    void aTrickleEndsAtTheDeadline() throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            call.write("HTTP/1.1 200 OK\r\nX: ");
            while (true) {
                call.write("x");
                Thread.sleep(10);
            }
        })) {
            assertThatThrownBy(() -> fake.client().get("/", Duration.ofMillis(200)))
                    .isInstanceOf(ReplyTimeoutException.class)
                    .hasMessage("timed out after 0.2 s");
            assertThat(fake.fallsIdle()).isTrue();
        }
    }

    @Test
    void anEndlessBodyEndsAtItsLimit() throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            call.write("HTTP/1.0 200 OK\r\n\r\n");
            while (true) {
                call.write("x".repeat(1 << 20));
            }
        })) {
            assertThatThrownBy(() -> fake.client().get("/", PATIENT)).hasMessageContaining("larger than 64 MiB");
            assertThat(fake.client().explore("/", null, PATIENT).body()).isEmpty();
        }
    }

    @Test
    void aBodyCutShortIsAnError() throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            call.write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{}");
            call.socket().close();
        })) {
            assertThatThrownBy(() -> fake.client().get("/", PATIENT))
                    .hasMessageContaining("in the middle of the response");
        }
    }

    @Test
    void saysWhenNothingListens() throws Exception {
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            Server server = Server.at(URI.create("http://127.0.0.1:" + reserved.getLocalPort()), new TreeMap<>());
            assertThatThrownBy(() -> server.get("/", PATIENT))
                    .isInstanceOf(ConnectException.class)
                    .hasMessage("cannot connect to 127.0.0.1: Connection refused");
        }
    }
}
