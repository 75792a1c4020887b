package dev.paceproof.engine.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.paceproof.engine.doctor.Doctor;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.identity.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostsTest {
    @TempDir
    Path folder;

    @Test
    void describesThisMachineTheSameEachTime() {
        Host host = Hosts.describe();

        assertThat(Hosts.describe()).isEqualTo(host);
        assertThat(List.of(host.name(), host.cpu())).noneMatch(String::isBlank);
        assertThat(host.memoryBytes()).isPositive();
    }

    @Test
    void namesIntelAndArmProcessors() {
        assertThat(Hosts.cpu("model\t\t: 85\nmodel name\t: Xeon: Gold\ncpu MHz\t: 2101.3\n"))
                .isEqualTo("Xeon: Gold");
        assertThat(Hosts.cpu("CPU implementer\t: 0x41\nCPU part\t: 0xd4f\n"))
                .isEqualTo("Arm implementer 0x41 part 0xd4f");
    }

    @Test
    void findsGpusThroughNvidiaSmiAndSysfs() throws IOException {
        FakeGpuHost host = FakeGpuHost.in(folder);
        host.write("sys/class/drm/card1/device/mem_info_vram_used", "4096\n");
        host.write("sys/class/drm/card1/device/device", "0x74a1\n");
        Files.createDirectories(folder.resolve("sys/class/drm/card0/device"));
        assertThat(host.gpus().inventory())
                .extracting(Gpus.Device::id, Gpus.Device::usedBytes)
                .containsExactly(
                        tuple(FakeGpuHost.GPU_0, 4L << 20),
                        tuple(FakeGpuHost.GPU_1, 71020L << 20),
                        tuple(FakeGpuHost.GPU_2, null),
                        tuple("card1", 4096L));
    }

    @Test
    void theDoctorGivesAMendForAStateFolderThatCannotBeWritten() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));

        Doctor.Finding finding = Doctor.stateFolder(new Home(file.resolve("state")));

        assertThat(finding.available()).isFalse();
        assertThat(finding.detail()).contains("cannot be written", "PACEPROOF_HOME");
        assertThat(Doctor.stateFolder(new Home(folder)).detail()).contains("GiB free");
    }
}
