package dev.paceproof.load.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.load.run.Runs;
import dev.paceproof.load.stream.Events;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class HttpsTest {
    private static final Duration PATIENT = Duration.ofSeconds(30);
    private static final String PASSWORD = "for-tests";

    @TempDir
    static Path folder;

    private static SSLContext serverSide;
    private static String authority;

    @BeforeAll
    static void makeACertificateForLocalhost() throws Exception {
        Path store = folder.resolve("store.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "a",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=dns:localhost",
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        PASSWORD)
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
        managers.init(keys, PASSWORD.toCharArray());
        serverSide = SSLContext.getInstance("TLS");
        serverSide.init(managers.getKeyManagers(), null, null);
        String pem =
                Base64.getMimeEncoder().encodeToString(keys.getCertificate("a").getEncoded());
        authority = Files.writeString(
                        folder.resolve("ca.pem"),
                        "-----BEGIN CERTIFICATE-----\n" + pem + "\n-----END CERTIFICATE-----\n")
                .toString();
    }

    private static FakeServer secure(FakeServer.Script script) throws IOException {
        return new FakeServer(
                serverSide.getServerSocketFactory().createServerSocket(0, 50, InetAddress.getLoopbackAddress()),
                true,
                script);
    }

    private static Server client(String host, int port, String authorities) {
        return new Server(
                Address.of(URI.create("https://" + host + ":" + port)), new TreeMap<>(), new Tls(authorities));
    }

    @Test
    void streamsOverKeptConnections() throws Exception {
        try (FakeServer fake = secure(call -> call.stream(Events.answer(1000)))) {
            List<RequestRecord> records = Runs.of(client("localhost", fake.port(), authority))
                    .maxTokens(1000)
                    .run(8, 2);
            assertThat(records)
                    .hasSize(8)
                    .allSatisfy(request -> assertThat(request.text()).isEqualTo(" word".repeat(1000)));
            assertThat(fake.accepted).hasValue(2);
        }
    }

    @Test
    void aRequestThatWasReadAndDroppedIsNotSentAgain() throws Exception {
        try (FakeServer fake = secure(call -> {
            if (call.turn() == 1) {
                call.stream(Events.answer(1));
            } else {
                call.socket().close();
            }
        })) {
            assertThat(Runs.of(client("localhost", fake.port(), authority)).run(2, 1))
                    .extracting(RequestRecord::completed)
                    .containsExactly(true, false);
            assertThat(fake.calls).hasSize(2);
        }
    }

    /** The socket under TLS is the one that is closed, since the JDK's own close first reads whatever has arrived. */
    @Test
    void aRequestThatMetAClosingConnectionIsSentAgain() throws Exception {
        Map<Socket, Socket> underTls = new ConcurrentHashMap<>();
        ServerSocket listening = new ServerSocket(0, 50, InetAddress.getLoopbackAddress()) {
            @Override
            public Socket accept() throws IOException {
                Socket plain = super.accept();
                Socket secure = serverSide.getSocketFactory().createSocket(plain, null, true);
                underTls.put(secure, plain);
                return secure;
            }
        };
        try (FakeServer fake = new FakeServer(listening, true, call -> {
            call.stream(Events.answer(1));
            call.socket().shutdownOutput();
            underTls.get(call.socket()).close();
        })) {
            assertThat(Runs.of(client("localhost", fake.port(), authority)).run(6, 2))
                    .allMatch(RequestRecord::completed);
            assertThat(fake.calls).hasSize(6);
        }
    }

    @Test
    void sendsNothingToAnUnknownAuthorityOrAnotherName() throws Exception {
        try (FakeServer fake = secure(call -> call.reply(200, "ok"))) {
            assertThatThrownBy(() -> client("localhost", fake.port(), null).get("/", PATIENT))
                    .isInstanceOf(ConnectException.class)
                    .hasMessageContaining("TLS failed: unable to find valid certification path");
            assertThatThrownBy(() -> client("127.0.0.1", fake.port(), authority).get("/", PATIENT))
                    .hasMessageContaining("No subject alternative names matching");
            assertThat(fake.calls).isEmpty();
            assertThat(client("localhost", fake.port(), authority)
                            .get("/", PATIENT)
                            .body())
                    .isEqualTo("ok");
        }
    }

    @Test
    void saysWhenTheServerSpeaksPlainHttp() throws Exception {
        try (ServerSocket plain = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Thread.ofPlatform().daemon().start(() -> {
                try (Socket socket = plain.accept()) {
                    socket.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));
                    socket.getInputStream().readAllBytes();
                } catch (IOException e) {
                    // The client hung up.
                }
            });
            assertThatThrownBy(() ->
                            client("localhost", plain.getLocalPort(), authority).get("/", PATIENT))
                    .hasMessageContaining("try http://");
        }
    }

    @Test
    void namesAMissingFileOfAuthorities() {
        assertThatThrownBy(() -> new Tls(folder.resolve("absent.pem").toString()).load())
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("SSL_CERT_FILE", "absent.pem");
    }
}
