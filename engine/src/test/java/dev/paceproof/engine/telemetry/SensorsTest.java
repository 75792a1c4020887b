package dev.paceproof.engine.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.engine.process.Fixtures;
import dev.paceproof.engine.process.ProcessId;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The devices are stand-ins, written from their drivers' documentation. */
class SensorsTest {
    @TempDir
    Path root;

    private void put(String path, Object content) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), content + "\n");
    }

    @Test
    void nvidiaGivesItsFiguresAndItsUsers() throws IOException {
        GpuSensors sensors = new GpuSensors(Optional.of(Fixtures.script(root.resolve("nvidia-smi"), """
                case $1 in
                  --query-gpu=*) echo '0, 512, 61, [N/A], 1980, 2619, 0x0000000000000025';;
                  *) echo '77, 300, /usr/bin/a, b';;
                esac""")), root);

        assertThat(sensors.read(List.of(), 0))
                .containsExactly(new Usage.Gpu(
                        "nvidia:0", 512L << 20, 61.0, null, 1980.0, 2619.0, List.of("power_cap", "thermal")));
        assertThat(sensors.users()).containsExactly(new ResourceLog.DeviceUser(77, "a, b", 300L << 20));
    }

    @Test
    void amdAndIntelAreReadFromSysfs() throws IOException {
        String amd = "sys/class/drm/card0/device/";
        put(amd + "vendor", "0x1002");
        put(amd + "mem_info_vram_used", 4096);
        put(amd + "hwmon/hwmon3/temp1_input", 45_000);
        put(amd + "hwmon/hwmon3/power1_average", 120_000_000);
        put(amd + "hwmon/hwmon3/freq1_input", 2_100_000_000);
        put("sys/class/kfd/kfd/proc/9/pasid", 1);
        put("proc/9/comm", "trainer");
        String intel = "sys/class/drm/card1/";
        put(intel + "device/vendor", "0x8086");
        put(intel + "device/uevent", "PCI_SLOT_NAME=0000:03:00.0");
        put(intel + "device/hwmon/hwmon1/energy1_input", 1_000_000);
        put(intel + "gt_act_freq_mhz", 2400);
        put(intel + "gt/gt0/throttle_reason_thermal", 1);
        put(intel + "gt/gt0/throttle_reason_pl1", 0);
        for (String descriptor : List.of("3", "4")) {
            put(
                    "proc/5/fdinfo/" + descriptor,
                    "drm-pdev:\t0000:03:00.0\ndrm-client-id:\t1\ndrm-resident-local0:\t2 MiB");
        }
        GpuSensors sensors = new GpuSensors(Optional.empty(), root);
        sensors.read(List.of(5L), 0);
        put(intel + "device/hwmon/hwmon1/energy1_input", 101_000_000);

        assertThat(sensors.read(List.of(5L), 2_000_000_000))
                .containsExactly(
                        new Usage.Gpu("amd:0", 4096L, 45.0, 120.0, 2100.0, null, null),
                        new Usage.Gpu("intel:1", 2L << 20, null, 50.0, 2400.0, null, List.of("thermal")));
        assertThat(sensors.users()).extracting(ResourceLog.DeviceUser::name).containsExactly("process 5", "trainer");
    }

    @Test
    void aCgroupServesOnlyWhenItIsTheEnginesOwn() throws IOException {
        put("proc/5/status", "VmRSS:\t6 kB\nRssAnon:\t3 kB\nRssFile:\t2 kB\nRssShmem:\t1 kB");
        put("proc/5/cgroup", "0::/box");
        put("sys/fs/cgroup/box/memory.stat", "anon 50\nfile 40\nshmem 10");
        put("sys/fs/cgroup/box/memory.current", 100);
        put("proc/self/cgroup", "0::/box");
        assertThat(new TreeMemory(root).read(List.of(5L)))
                .contains(new TreeMemory.Reading(6144, 3072, 2048, 1024, null));

        put("proc/self/cgroup", "0::/user");
        assertThat(new TreeMemory(root).read(List.of(5L)).orElseThrow())
                .extracting(
                        TreeMemory.Reading::totalBytes,
                        TreeMemory.Reading::anonymousBytes,
                        TreeMemory.Reading::fileBytes)
                .containsExactly(100L, 50L, 30L);
    }

    @Test
    void aLongSeriesKeepsItsPeakAndSaysWhatIsAbsent() throws IOException {
        ProcessTable table = ProcessTable.ofThisHost();
        AtomicLong nowNs = new AtomicLong();
        ResourceWatch watch =
                new ResourceWatch(table, new TreeMemory(root), new GpuSensors(Optional.empty(), root), nowNs::get);
        List<ProcessId> members = List.of(table.self().id());
        for (int i = 0; i < 700; i++) {
            put(
                    "proc/" + members.getFirst().pid() + "/status",
                    "VmRSS:\t1 kB\nRssAnon:\t" + (i == 101 ? 9 : 1) + " kB");
            nowNs.addAndGet(1_000_000);
            watch.sample(members);
        }

        ResourceLog log = watch.finish(members);

        assertThat(log.series()).hasSizeLessThanOrEqualTo(ResourceWatch.MAX_SAMPLES);
        assertThat(log.peaks().orElseThrow().anonymousBytes()).isEqualTo(9 << 10);
        assertThat(log.deviceUsersBefore()).isNull();
        assertThat(log.absent()).containsKeys("gpus", "device_users_before", "cgroup_memory");
    }
}
