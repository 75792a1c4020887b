package dev.paceproof.engine.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.process.Fixtures;
import dev.paceproof.evidence.input.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GpuClaimTest {
    @TempDir
    Path folder;

    private FakeGpuHost host;

    @BeforeEach
    void makeHost() throws IOException {
        host = FakeGpuHost.in(folder);
    }

    private List<String> declared(String listed) {
        return GpuClaim.declared("a", listed, host.gpus()).stream()
                .map(GpuClaim::id)
                .toList();
    }

    private List<GpuClaim> visible(String listed) {
        return GpuClaim.of(
                Fixtures.side(folder, Map.of(), "engine"), Map.of("CUDA_VISIBLE_DEVICES", listed), host.gpus());
    }

    @Test
    void aDeviceIsFoundByIndexUuidOrMigName() {
        assertThat(declared("1,GPU-0a1b")).containsExactly(FakeGpuHost.GPU_1, FakeGpuHost.GPU_0);
        assertThat(declared("2:1"))
                .isEqualTo(declared("MIG-bbbb"))
                .singleElement()
                .asString()
                .startsWith("MIG-bbbb2222");
        assertThatThrownBy(() -> declared("7"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(FakeGpuHost.GPU_1);
    }

    @Test
    void theVariableDeclaresDevicesOnlyWhereItsNumbersAreCertain() throws IOException {
        assertThat(visible("1")).containsExactly(new GpuClaim(FakeGpuHost.GPU_1, null));
        assertThat(visible("")).isEmpty();
        assertThat(visible("1,9")).isEmpty();
        host.write(
                "devices.csv", Files.readString(folder.resolve("devices.csv")).replaceFirst("H100", "T400"));
        assertThat(visible("1")).as("CUDA numbers unlike devices by speed").isEmpty();
        assertThat(visible(FakeGpuHost.GPU_1)).hasSize(1);
    }

    /** Takes the lock for the devices given, says so, and holds it until it is ended. */
    public static void main(String[] arguments) throws Exception {
        List<GpuClaim> devices = Stream.of(arguments)
                .skip(1)
                .map(name -> name.split("/", 2))
                .map(parts -> new GpuClaim(parts[0], parts.length > 1 ? parts[1] : null))
                .toList();
        try (MachineLock _ = MachineLock.acquire(
                Path.of(arguments[0]), devices, holder -> System.out.println("waits for " + holder))) {
            System.out.println("holds");
            System.in.read();
        }
    }

    private String anotherTrial(String... devices) throws IOException {
        Process other = Fixtures.jvm(
                GpuClaimTest.class,
                Stream.concat(Stream.of(folder.resolve("lock").toString()), Stream.of(devices))
                        .toArray(String[]::new));
        try {
            return other.inputReader()
                    .lines()
                    .filter(line -> line.matches("holds|waits.*"))
                    .findFirst()
                    .orElseThrow();
        } finally {
            other.destroyForcibly().onExit().join();
        }
    }

    @Test
    void separateDevicesAreHeldAtOnceAndTheHostWaitsForAny() throws Exception {
        try (MachineLock _ = MachineLock.acquire(
                folder.resolve("lock"),
                List.of(new GpuClaim("GPU-a", null), new GpuClaim("GPU-m", "MIG-1")),
                _ -> {})) {
            assertThat(anotherTrial("GPU-b", "GPU-a")).startsWith("waits").contains("GPU-a");
            assertThat(anotherTrial("GPU-b", "GPU-m/MIG-2")).isEqualTo("holds");
            assertThat(anotherTrial("GPU-m")).startsWith("waits");
            assertThat(anotherTrial()).startsWith("waits");
        }
        try (MachineLock _ = MachineLock.acquire(folder.resolve("lock"), _ -> {})) {
            assertThat(anotherTrial("GPU-b")).startsWith("waits");
        }
    }
}
