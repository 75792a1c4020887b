package dev.paceproof.engine.host;

import dev.paceproof.engine.process.Fixtures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** A folder that stands for a host with three GPUs, the last one split by MIG. Its {@code nvidia-smi} prints files of that folder. */
public record FakeGpuHost(Path root) {
    public static final String GPU_0 = "GPU-0a1b2c3d-1111-4a5b-8c6d-000000000000";
    public static final String GPU_1 = "GPU-7e8f9a0b-2222-4a5b-8c6d-000000000001";
    public static final String GPU_2 = "GPU-c4d5e6f7-3333-4a5b-8c6d-000000000002";

    /** Its device files are numbered in another order than its indexes. */
    public static FakeGpuHost in(Path root) throws IOException {
        for (String name : List.of("devices.csv", "list.txt", "power.csv")) {
            try (InputStream fixture = FakeGpuHost.class.getResourceAsStream(name)) {
                Files.copy(fixture, root.resolve(name));
            }
        }
        Fixtures.script(root.resolve("nvidia-smi"), """
        cd "${0%/*}"
        [ ! -e trouble ] || . ./trouble
        case $1 in
          -L) cat list.txt;;
          --query-gpu=index,uuid,*) cat devices.csv;;
          --query-gpu=uuid,power.draw) cat power.csv;;
          --query-compute-apps=pid,gpu_uuid) cat apps.csv;;
        esac""");
        FakeGpuHost host = new FakeGpuHost(root);
        List<String> byMinor = List.of(GPU_2, GPU_0, GPU_1);
        for (int minor = 0; minor < 3; minor++) {
            host.write(
                    "proc/driver/nvidia/gpus/0000:0" + minor + ":00.0/information",
                    "Model: \t\t NVIDIA H100\nGPU UUID: \t " + byMinor.get(minor) + "\nDevice Minor: \t " + minor
                            + "\n");
            host.write("dev/nvidia" + minor, "");
        }
        host.write("dev/nvidiactl", "");
        host.write("dev/nvidia-caps/nvidia-cap21", "");
        host.write("dev/nvidia-caps/nvidia-cap156", "");
        host.write("proc/driver/nvidia/capabilities/gpu0/mig/gi2/access", "DeviceFileMinor: 21\nDeviceFileMode: 292\n");
        return host;
    }

    public void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text);
    }

    public void use(String device, int mebibytes) throws IOException {
        write(
                "devices.csv",
                Files.readString(root.resolve("devices.csv"))
                        .replaceAll("(" + device + ", [^,]+, ).*", "$1" + mebibytes));
    }

    public Gpus gpus() {
        return new Gpus(root.resolve("nvidia-smi"), root, Collections.nCopies(3, Duration.ofSeconds(20)));
    }

    public Gpus impatientGpus() {
        return new Gpus(root.resolve("nvidia-smi"), root, List.of(Duration.ofMillis(300), Duration.ofSeconds(20)));
    }
}
