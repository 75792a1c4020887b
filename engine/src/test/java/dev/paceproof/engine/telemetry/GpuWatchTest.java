package dev.paceproof.engine.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.FakeGpuHost;
import dev.paceproof.engine.host.GpuClaim;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.evidence.identity.DeviceUse;
import dev.paceproof.evidence.identity.Energy;
import dev.paceproof.testing.services.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GpuWatchTest {
    private static final List<GpuClaim> FIRST = List.of(new GpuClaim(FakeGpuHost.GPU_0, null));

    @TempDir
    Path folder;

    private FakeGpuHost host;
    private long nowNs;

    @BeforeEach
    void makeHost() throws IOException {
        host = FakeGpuHost.in(folder);
    }

    private GpuWatch watch(List<GpuClaim> declared) {
        return new GpuWatch(host.gpus(), declared, Duration.ofMillis(100));
    }

    private void lose(String device) throws IOException {
        host.write(
                "devices.csv",
                Files.readString(folder.resolve("devices.csv"))
                        .replaceAll(
                                ".*" + device + ".*",
                                "Unable to determine the device handle for GPU0000:01:00.0: Unknown Error"));
    }

    @Test
    void aColleaguesDeviceCountsForNothing() throws IOException {
        GpuWatch watch = watch(FIRST);
        host.use(FakeGpuHost.GPU_0, 5004);
        host.use(FakeGpuHost.GPU_1, 80000);
        watch.sample();
        host.use(FakeGpuHost.GPU_0, 4);
        lose(FakeGpuHost.GPU_2);
        assertThat(watch.drain()).isEqualTo(3);
        assertThat(watch.peakBytes()).isEqualTo(5000L << 20);
        assertThat(watch.use())
                .isEqualTo(new DeviceUse(List.of(FakeGpuHost.GPU_0), DeviceUse.KnownBy.DECLARED, null, 0));
    }

    @Test
    void undeclaredDevicesAreThoseThatTheEngineComputesOnOrHoldsOpen() throws IOException {
        host.write("apps.csv", "77, " + FakeGpuHost.GPU_1 + "\n42, " + FakeGpuHost.GPU_0 + "\n");
        GpuWatch watch = watch(List.of());
        watch.identify(List.of(42L));
        assertThat(watch.own()).containsExactly(FakeGpuHost.GPU_0);

        Files.createSymbolicLink(
                Files.createDirectories(folder.resolve("proc/43/fd")).resolve("5"), Path.of("/dev/nvidia2"));
        GpuWatch inContainer = watch(List.of());
        inContainer.identify(List.of(43L));
        assertThat(inContainer.own()).containsExactly(FakeGpuHost.GPU_1);
    }

    @Test
    void aWaitThatRanOutIsRecorded() throws IOException {
        GpuWatch watch = watch(FIRST);
        host.use(FakeGpuHost.GPU_0, 9004);
        watch.drain();
        assertThat(watch.use().undrainedBytes()).isEqualTo(9000L << 20);
    }

    @Test
    void onlyTheDriversOwnWordMakesADeviceVanish() throws IOException {
        Gpus gpus = host.impatientGpus();
        GpuWatch watch = new GpuWatch(gpus, FIRST, Duration.ZERO);
        host.write("trouble", "rm trouble; exec sleep 5");
        assertThat(watch.drain()).as("slow once").isEqualTo(3);
        host.write("trouble", "rm trouble; tail -1 devices.csv; exit");
        assertThat(watch.drain()).as("cut short once").isEqualTo(3);
        host.write("trouble", "echo 'Failed to initialize NVML: Unknown Error'; exit 255");
        assertThat(watch.drain()).as("garbled for good").isEqualTo(3);
        assertThat(watch.use().unansweredQueries()).isPositive();
        Files.delete(folder.resolve("trouble"));
        GpuWatch patient = watch(List.of(new GpuClaim(FakeGpuHost.GPU_1, null)));
        lose(FakeGpuHost.GPU_1);
        assertThat(patient.drain()).isEqualTo(patient.devicesBefore() - 1);
    }

    private Energy twoSeconds(GpuWatch watch, Optional<Nvml> nvml, Callable<?> meanwhile) throws Exception {
        EnergyMeter meter = new EnergyMeter(watch, () -> nvml, () -> nowNs);
        meter.begin();
        meanwhile.call();
        IntStream.range(0, 3).forEach(_ -> meter.sample());
        nowNs += 2_000_000_000;
        return meter.energy();
    }

    @Test
    void withNoCounterPowerIsSampledOnItsOwnDevicesAlone() throws Exception {
        assertThat(twoSeconds(watch(FIRST), Optional.empty(), () -> 0))
                .isEqualTo(new Energy(600.0, Energy.Source.SAMPLED_POWER, null, true));
    }

    @Test
    void whatCannotBeMeasuredIsNull() throws Exception {
        assertThat(twoSeconds(watch(List.of()), Optional.empty(), () -> 0))
                .as("unknown devices")
                .isNull();
        assertThat(twoSeconds(watch(List.of(new GpuClaim(FakeGpuHost.GPU_0, "MIG-a"))), Optional.empty(), () -> 0))
                .as("a part of a device")
                .isNull();
        assertThat(twoSeconds(watch(List.of(new GpuClaim(FakeGpuHost.GPU_2, null))), Optional.empty(), () -> 0))
                .as("no reading")
                .isNull();
    }

    @Test
    void theCounterIsReadThroughTheLibraryAndRaplAcrossAWrap() throws Exception {
        host.write("nvml.c", """
        #include <string.h>
        static unsigned long long millijoules = 5000000000ULL;
        int nvmlInit_v2(void) { return 0; }
        int nvmlDeviceGetHandleByUUID(const char *uuid, void **device) { *device = &millijoules; return strncmp(uuid, "GPU-0a1b", 8); }
        int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *out) { *out = *(unsigned long long *) device += 750500; return 0; }
        """);
        Tools.run(folder, "cc", "-shared", "-fPIC", "-o", "nvml.so", "nvml.c");
        Map<String, String> zones = Map.of("0", "package-0", "0:0", "core", "1", "psys");
        for (Map.Entry<String, String> zone : zones.entrySet()) {
            host.write("sys/class/powercap/intel-rapl:" + zone.getKey() + "/name", zone.getValue());
            host.write("sys/class/powercap/intel-rapl:" + zone.getKey() + "/max_energy_range_uj", "100000000");
            host.write("sys/class/powercap/intel-rapl:" + zone.getKey() + "/energy_uj", "90000000");
        }
        Energy energy =
                twoSeconds(watch(FIRST), Nvml.load(folder.resolve("nvml.so").toString()), () -> {
                    for (String zone : zones.keySet()) {
                        StateFiles.replace(
                                folder.resolve("sys/class/powercap/intel-rapl:" + zone + "/energy_uj"), "30000000");
                    }
                    return 0;
                });
        assertThat(energy).isEqualTo(new Energy(750.5, Energy.Source.NVML_COUNTER, 40.0, true));
    }
}
