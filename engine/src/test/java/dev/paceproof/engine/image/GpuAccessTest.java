package dev.paceproof.engine.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.host.FakeGpuHost;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.evidence.spec.Image;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GpuAccessTest {
    @TempDir
    Path folder;

    @Test
    void anIndexGetsItsOwnDeviceFileAndAnInstanceItsCapabilities() throws IOException {
        Gpus gpus = FakeGpuHost.in(folder).gpus();
        GpuAccess first = GpuAccess.of("a", "0", gpus, "");
        assertThat(first.devices()).containsExactly(folder.resolve("dev/nvidia1"), folder.resolve("dev/nvidiactl"));
        assertThat(first.env()).isEqualTo(Map.of("CUDA_VISIBLE_DEVICES", FakeGpuHost.GPU_0));
        assertThat(GpuAccess.of("a", "2:0", gpus, "").devices())
                .containsExactly(
                        folder.resolve("dev/nvidia-caps/nvidia-cap21"),
                        folder.resolve("dev/nvidia0"),
                        folder.resolve("dev/nvidiactl"));
    }

    @Test
    void aSnapshotsBlobsAreMountedWhereItsLinksLookForThem() throws IOException {
        Path blob = Files.writeString(
                Files.createDirectories(folder.resolve("blobs")).resolve("abc"), "weights");
        Path snapshot = Files.createDirectories(folder.resolve("snapshots/1"));
        Files.createSymbolicLink(snapshot.resolve("model.bin"), Path.of("../../blobs/abc"));
        Files.createSymbolicLink(snapshot.resolve("alias.bin"), Path.of("model.bin"));
        Image.Mount model = new Image.Mount(snapshot.toString(), "/weights/1", false);
        assertThat(LinkedFiles.withTargets(List.of(model)))
                .containsExactly(model, new Image.Mount(blob.toRealPath().toString(), "/blobs/abc", false));
    }

    @Test
    void aRegistryIsReachedThroughTheEnvironmentsProxy() throws Exception {
        try (ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            List<String> asked = new CopyOnWriteArrayList<>();
            Thread.ofVirtual().start(() -> {
                while (!proxy.isClosed()) {
                    try (Socket client = proxy.accept()) {
                        asked.add(new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8)).readLine());
                        client.getOutputStream()
                                .write("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));
                    } catch (IOException e) {
                        return;
                    }
                }
            });
            try (Registry registry = new Registry(
                    "registry.invalid/engine",
                    Map.of("HTTPS_PROXY", "127.0.0.1:" + proxy.getLocalPort(), "DOCKER_CONFIG", folder.toString()))) {
                assertThatThrownBy(() -> registry.manifest("sha256:" + "a".repeat(64)))
                        .isInstanceOf(IOException.class);
            }
            assertThat(asked).first().asString().startsWith("CONNECT registry.invalid:443");
        }
    }
}
