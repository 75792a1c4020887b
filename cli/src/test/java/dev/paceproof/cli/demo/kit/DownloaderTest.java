package dev.paceproof.cli.demo.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.paceproof.engine.download.Connections;
import dev.paceproof.engine.download.Downloader;
import dev.paceproof.engine.download.PinnedFile;
import dev.paceproof.engine.process.Ports;
import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DownloaderTest {
    private static final String CONTENT =
            IntStream.range(1000, 2000).mapToObj(Integer::toString).collect(joining());
    private static final PinnedFile FILE = new PinnedFile("weights", CONTENT.length(), Sha256.of(CONTENT));
    private static final ModelHub.Model MODEL = new ModelHub.Model("maker/model", List.of(FILE));

    @TempDir
    Path folder;

    private final HeardProgress progress = new HeardProgress();
    private final List<Integer> askedFrom = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private String address;
    private volatile String served = CONTENT;
    private volatile int cutAfter = Integer.MAX_VALUE;
    private volatile int cutAnswers = Integer.MAX_VALUE;
    private volatile boolean honoursRange = true;
    private volatile int failure;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral(Ports.LOOPBACK), 0), 0);
        server.createContext("/maker/model/resolve/main/weights", exchange -> {
            exchange.getResponseHeaders().add("Location", "/store");
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        server.createContext("/store", this::answer);
        server.start();
        address = "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String range = exchange.getRequestHeaders().getFirst("Range");
        askedFrom.add(range == null ? 0 : Integer.parseInt(range.replaceAll("\\D", "")));
        int from = honoursRange ? askedFrom.getLast() : 0;
        exchange.getResponseHeaders().add("Content-Range", "bytes " + from + "-" + (served.length() - 1) + "/*");
        exchange.sendResponseHeaders(failure != 0 ? failure : from > 0 ? 206 : 200, served.length() - from);
        int length = Math.min(served.length() - from, askedFrom.size() <= cutAnswers ? cutAfter : Integer.MAX_VALUE);
        try (OutputStream body = exchange.getResponseBody()) {
            body.write(served.getBytes(UTF_8), from, length);
            body.flush();
        }
    }

    private Path download() throws Exception {
        Path target = folder.resolve("weights");
        new Downloader(new Connections(Map.of()), progress, Duration.ZERO)
                .fetch(URI.create(address + "/maker/model/resolve/main/weights"), FILE, target);
        return target;
    }

    @Test
    void goesOnAfterAnyNumberOfCutsThatMakeProgress() throws Exception {
        cutAfter = 500;

        assertThat(download()).hasContent(CONTENT);
        assertThat(askedFrom).containsExactly(0, 500, 1000, 1500, 2000, 2500, 3000, 3500);
        assertThat(progress.lastDone).isEqualTo(CONTENT.length());
    }

    @Test
    void startsAgainWhereRangeIsIgnored() throws Exception {
        cutAfter = 500;
        cutAnswers = 1;
        honoursRange = false;

        assertThat(download()).hasContent(CONTENT);
        assertThat(askedFrom).containsExactly(0, 500);
    }

    @Test
    void givesUpOnAServerThatNeverGetsFurtherAndTheNextRunResumes() throws Exception {
        cutAfter = 500;
        honoursRange = false;
        assertThatThrownBy(this::download).isInstanceOf(IOException.class);

        cutAnswers = 0;
        honoursRange = true;
        assertThat(download()).hasContent(CONTENT);
        assertThat(askedFrom).hasSize(7).endsWith(500);
    }

    @Test
    void replacesADamagedPart() throws Exception {
        Files.writeString(folder.resolve("weights.part"), "damaged");

        assertThat(download()).hasContent(CONTENT);
        assertThat(askedFrom).containsExactly(7, 0);
    }

    @Test
    void keepsNothingOfWrongBytes() {
        served = CONTENT.replace("1500", "0051") + "and more";

        assertThatThrownBy(this::download).hasMessageContaining("SHA-256");
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"404, 1", "503, 5"})
    void retriesOnlyWhatMayPass(int status, int attempts) {
        failure = status;

        assertThatThrownBy(this::download).hasMessageContaining("HTTP " + status);
        assertThat(askedFrom).hasSize(attempts);
    }

    @Test
    void theHubsCacheIsUsedOnlyWhenItsCopyIsRight() throws Exception {
        Path cached = Files.createDirectories(folder.resolve("hub/models--maker--model/snapshots/abc"))
                .resolve("weights");
        ModelHub hub = new ModelHub(Map.of("HF_HOME", folder.toString(), "HF_ENDPOINT", address + "/"), progress);

        Files.writeString(cached, CONTENT);
        hub.fetch(MODEL, folder.resolve("first"));
        assertThat(askedFrom).isEmpty();

        Files.writeString(cached, CONTENT.replace('1', '2'));
        hub.fetch(MODEL, folder.resolve("second"));
        assertThat(List.of("first", "second"))
                .allSatisfy(
                        name -> assertThat(folder.resolve(name + "/weights")).hasContent(CONTENT));
    }

    @Test
    void aFailureSaysWhatToRun() {
        failure = 403;
        ModelHub hub = new ModelHub(Map.of("HF_HOME", folder.toString(), "HF_ENDPOINT", address), progress);

        assertThatThrownBy(() -> hub.fetch(MODEL, folder))
                .isInstanceOf(DemoUnavailableException.class)
                .hasMessageContainingAll("HTTP 403", "Run: paceproof demo --model");
    }

    @Test
    void goesThroughTheEnvironmentsProxy() throws Exception {
        // The test's server is the proxy; the address behind it is a second server, which has nothing.
        HttpServer empty = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral(Ports.LOOPBACK), 0), 0);
        empty.start();
        try {
            URI url = URI.create("http://127.0.0.1:" + empty.getAddress().getPort() + "/store");

            assertThat(new Connections(Map.of("HTTP_PROXY", address))
                            .get(url, 0)
                            .getResponseCode())
                    .isEqualTo(200);
            assertThat(new Connections(Map.of("HTTP_PROXY", address, "no_proxy", "a.example, 127.0.0.1"))
                            .get(url, 0)
                            .getResponseCode())
                    .isEqualTo(404);
        } finally {
            empty.stop(0);
        }
    }

    @Test
    void noProxyMatchesWholeLabels() {
        Connections connections =
                new Connections(Map.of("https_proxy", "proxy.example:3128", "NO_PROXY", ".hub.example"));

        assertThat(connections.proxyFor(URI.create("https://cdn.hub.example/"))).isEmpty();
        assertThat(connections.proxyFor(URI.create("https://myhub.example/")))
                .contains(URI.create("http://proxy.example:3128"));
    }
}
