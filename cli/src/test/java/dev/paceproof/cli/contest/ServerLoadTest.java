package dev.paceproof.cli.contest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.api.client.Client;
import dev.paceproof.api.client.Workflows;
import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.cli.Main;
import dev.paceproof.cli.jobs.Processes;
import dev.paceproof.engine.process.Ports;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.testing.services.Service;
import dev.paceproof.testing.tags.RealService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server process with a small heap, under uploads that are slow, large or both. */
@Timeout(200)
@RealService
class ServerLoadTest {
    private static final int LARGE_BYTES = 15 << 20;

    @TempDir
    Path folder;

    private final List<Socket> sockets = new ArrayList<>();

    private Socket begin(int port, String request, long length, String signature) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        sockets.add(socket);
        socket.setSoTimeout(60_000);
        socket.getOutputStream()
                .write((request + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + length + "\r\n"
                                + (signature.isEmpty() ? "" : Commitment.SIGNATURE_HEADER + ": " + signature + "\r\n")
                                + "\r\n")
                        .getBytes(UTF_8));
        return socket;
    }

    private static String status(Socket socket) throws IOException {
        return new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9);
    }

    @Test
    void itRefusesBeforeReadingAndGoesOnAnswering() throws Exception {
        String id;
        try (Contest contest = new Contest(folder, null, 1000)) {
            id = contest.open();
        }
        int port = Ports.free();
        ProcessBuilder builder = Processes.describe(
                Main.class, folder, "serve", "--port", Integer.toString(port), "--rate-limit", "100000");
        builder.environment().put("JAVA_TOOL_OPTIONS", "-Xmx192m");
        try (Service server = new Service(builder, folder.resolve("server.log"), "Paceproof is at").awaitUp()) {
            Client client = new Client("http://127.0.0.1:" + port, "");
            byte[] patch = new byte[LARGE_BYTES];
            SigningKey key = SigningKey.generate();
            String submission = client.commit(
                            Commitment.sign(key, id, client.campaign(id).manifestHash(), Commitment.hashOf(patch), ""))
                    .id();
            String put = "PUT /api/submissions/" + submission + "/patch";
            String signature = key.sign(Commitment.uploadMessage(submission, patch));
            String forged = "0".repeat(128);
            assertThat(List.of(
                            begin(port, "PUT /api/submissions/none/patch", 9, forged),
                            begin(port, put, 9, ""),
                            begin(port, put, LARGE_BYTES, forged),
                            begin(port, put, 17 << 20, signature)))
                    .extracting(ServerLoadTest::status)
                    .containsExactly("404", "401", "413", "413");

            for (int i = 0; i < 270; i++) {
                begin(port, put, 1000, i % 2 == 0 ? "" : forged);
                begin(port, "POST /api/campaigns/" + id + "/submissions", 1000, "");
            }
            List<Socket> large = new ArrayList<>();
            for (int i = 0; i < 50; i++) {
                large.add(begin(port, put, LARGE_BYTES, signature));
                large.getLast().getOutputStream().write(patch, 0, LARGE_BYTES - 1);
            }
            assertThat(client.health().ok()).isTrue();
            large.getFirst().getOutputStream().write(0);
            assertThat(status(large.getFirst())).isEqualTo("200");
            assertThat(new Workflows(client)
                            .follow(client.submission(submission), _ -> {})
                            .reason())
                    .isEqualTo(Reason.TOO_LARGE);
            assertThat(server.log()).doesNotContain("OutOfMemory");
        } finally {
            for (Socket socket : sockets) {
                socket.close();
            }
        }
    }
}
