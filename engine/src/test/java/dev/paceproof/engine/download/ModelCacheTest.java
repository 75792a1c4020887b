package dev.paceproof.engine.download;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.HubModel;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.testing.http.ScriptedServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelCacheTest {
    private static final String COMMIT = "c".repeat(40);

    /** What git calls the six bytes of "hello\\n". */
    private static final String HELLO = "ce013625030ba8dba906f756967f9e9ca394464a";

    private static final String LISTING = """
      {"sha": "%s", "siblings": [
        {"rfilename": "config.json", "size": 6, "blobId": "%s"},
        {"rfilename": "model.safetensors", "size": 7, "blobId": "ab", "lfs": {"sha256": "%s"}},
        {"rfilename": "pytorch_model.bin", "size": 9, "blobId": "cd"},
        {"rfilename": "onnx/model.onnx", "size": 9, "blobId": "ef"}]}""".formatted(COMMIT, HELLO, Sha256.of("weights"));

    @TempDir
    Path folder;

    private Hub hub(String endpoint, boolean offline) {
        return new Hub(Map.of(
                "HF_ENDPOINT",
                endpoint,
                "HF_HOME",
                folder.resolve("hf").toString(),
                "HF_HUB_OFFLINE",
                Boolean.toString(offline)));
    }

    private HubModel pin(Hub hub, String home, String revision, String... globs) {
        return new ModelListing(hub, new Home(folder.resolve(home)), _ -> {}).pin("org/name", revision, List.of(globs));
    }

    @Test
    void aModelIsDownloadedOnceThenFoundOfflineAndAChangedFileIsRefused() throws Exception {
        Home home = new Home(folder.resolve("a"));
        try (ScriptedServer server = new ScriptedServer(
                ScriptedServer.json(200, LISTING),
                ScriptedServer.json(200, "hello\n"),
                ScriptedServer.json(200, "weights"))) {
            ModelCache cache = new ModelCache(hub(server.url(), false));
            HubModel model = pin(cache.hub(), "a", "main");
            cache.fetch(model, home, _ -> {});
            cache.fetch(model, home, _ -> {});

            assertThat(server.requests())
                    .containsExactly(
                            "GET /api/models/org/name/revision/main?blobs=true",
                            "GET /org/name/resolve/" + COMMIT + "/config.json",
                            "GET /org/name/resolve/" + COMMIT + "/model.safetensors");
            assertThat(Files.readSymbolicLink(cache.folder(model).resolve("config.json")))
                    .hasToString("../../blobs/" + HELLO);
            assertThat(pin(hub(server.url(), true), "another state folder", COMMIT))
                    .isEqualTo(model);

            Files.writeString(cache.folder(model).resolve("model.safetensors"), "damaged");
            assertThatThrownBy(() -> cache.fetch(model, home, _ -> {}))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("model.safetensors is not the file");
        }
    }

    @Test
    void aMirrorThatListsOnlyNamesIsAskedForItsTree() throws Exception {
        String names = """
            {"sha": "%s", "siblings": [{"rfilename": "config.json"}, {"rfilename": "model.safetensors"}]}
            """.formatted(COMMIT);
        String tree = """
            [{"path": "config.json", "size": 6, "oid": "small"},
             {"path": "model.safetensors", "size": 7, "oid": "pointer", "lfs": {"oid": "large"}}]
            """;
        try (ScriptedServer server = new ScriptedServer(
                ScriptedServer.json(200, names),
                ScriptedServer.json(200, tree),
                ScriptedServer.json(200, names),
                ScriptedServer.json(200, "[]"))) {
            assertThat(pin(hub(server.url(), false), "a", "main").files())
                    .isEqualTo(Map.of(
                            "config.json", new HubModel.File(6, "small"),
                            "model.safetensors", new HubModel.File(7, "large")));
            assertThatThrownBy(() -> pin(hub(server.url(), false), "b", "main")).hasMessageContaining("no hash");
        }
    }

    @Test
    void aMissingModelOrFileIsNamedWithTheFix() throws Exception {
        try (ScriptedServer server =
                new ScriptedServer(ScriptedServer.json(401, "{}"), ScriptedServer.json(200, LISTING))) {
            assertThatThrownBy(() -> pin(hub(server.url(), false), "a", "main")).hasMessageContaining("HF_TOKEN");
            assertThatThrownBy(() -> pin(hub(server.url(), false), "a", "main", "*.gguf"))
                    .hasMessageContaining("matches no file");
        }
    }
}
