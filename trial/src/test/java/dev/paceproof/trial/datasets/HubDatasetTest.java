package dev.paceproof.trial.datasets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.DatasetFiles;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.spec.read.DatasetSources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** Against a stand-in on loopback that answers as the hub's API is documented to. */
class HubDatasetTest {
    private static final String COMMIT = "c0ffee".repeat(6) + "abcd";
    private static final String CARD = """
            {"configs": [{"config_name": "main", "data_files": [{"split": "train", "path": "main/train-*"}, {"split": "test", "path": "main/test-*"}]},
                         {"config_name": "other", "data_files": "other/*.jsonl"}]}""";

    @TempDir
    Path folder;

    private final Map<String, String> files = new TreeMap<>(Map.of(
            "README.md",
            "About",
            "main/train-0.jsonl",
            "train",
            "main/test-0.jsonl",
            "first",
            "main/test-1.jsonl",
            "second",
            "other/a b.jsonl",
            "other"));
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private String card = CARD;
    private HttpServer hub;
    private HttpServer storage;

    private HttpServer serve() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange);
            }
        });
        server.start();
        return server;
    }

    @BeforeEach
    void start() throws IOException {
        hub = serve();
        storage = serve();
    }

    @AfterEach
    void stop() {
        hub.stop(0);
        storage.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        asked.add(exchange.getRequestURI().getRawPath() + " "
                + exchange.getRequestHeaders().getFirst("Authorization"));
        String body;
        if (path.matches("/api/datasets/maker/set/revision/(main|refs/pr/1|" + COMMIT + ")")) {
            ObjectNode listing =
                    Json.MAPPER.createObjectNode().put("sha", COMMIT).set("cardData", Json.MAPPER.readTree(card));
            files.forEach((name, text) -> {
                ObjectNode file = listing.withArrayProperty("siblings")
                        .addObject()
                        .put("rfilename", name)
                        .put("size", text.length());
                if (name.contains("test")) {
                    file.putObject("lfs").put("sha256", Sha256.of(text)).put("size", text.length());
                }
            });
            body = listing.toString();
        } else if (path.startsWith("/datasets/maker/set/resolve/" + COMMIT)) {
            exchange.getResponseHeaders()
                    .set(
                            "Location",
                            "http://127.0.0.1:" + storage.getAddress().getPort() + "/blob"
                                    + exchange.getRequestURI().getRawPath().split(COMMIT, 2)[1]);
            exchange.sendResponseHeaders(302, -1);
            return;
        } else {
            body = files.get(path.replaceFirst("^/blob/", ""));
        }
        exchange.sendResponseHeaders(body == null ? 404 : 200, 0);
        exchange.getResponseBody().write(requireNonNullElse(body, "").getBytes(UTF_8));
    }

    private List<String> download(String revision, String subset, String split) throws IOException {
        Map<String, String> environment = Map.of(
                "HF_ENDPOINT",
                "http://127.0.0.1:" + hub.getAddress().getPort(),
                "HF_TOKEN",
                "hf_secret",
                "HF_HOME",
                folder.toString());
        Path copy = new LocalDatasets(new Home(folder), environment, _ -> {})
                .download(new DatasetSources.HubName("maker/set", revision, subset, split));
        return DatasetFiles.list(copy).stream()
                .map(file -> TextFiles.read(file, 100))
                .toList();
    }

    @Test
    void oneSplitIsDownloadedOnceAndTheTokenGoesToTheHubAlone() throws IOException {
        assertThat(download("refs/pr/1", "main", "test")).containsExactly("first", "second");
        assertThat(asked)
                .contains(
                        "/api/datasets/maker/set/revision/refs%2Fpr%2F1 Bearer hf_secret",
                        "/blob/main/test-0.jsonl null")
                .noneMatch(line -> line.contains("train"));
        assertThat(download("main", "other", null)).containsExactly("other");
        asked.clear();
        download("main", "main", "test");
        assertThat(asked).hasSize(1);
        hub.stop(0);
        assertThat(download("main", "main", "test")).containsExactly("first", "second");
    }

    @Test
    void whatIsAmbiguousOrMissingNamesItsFlag() throws IOException {
        assertThatThrownBy(() -> download("main", null, null))
                .hasMessageContainingAll("main, other", "--dataset-subset");
        assertThatThrownBy(() -> download("main", "main", null))
                .hasMessageContainingAll("train, test", "--dataset-split");
        assertThatThrownBy(() -> download("v9", "main", "test"))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("HTTP 404", "revision")
                .hasMessageNotContaining("hf_secret");
        card = "{}";
        assertThatThrownBy(() -> download("main", null, null)).hasMessageContaining("--dataset-split");
        assertThat(download("main", null, "train")).containsExactly("train");
    }
}
