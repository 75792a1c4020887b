package dev.paceproof.engine.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.engine.doctor.Doctor;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.process.Fixtures;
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
        Path smi = Fixtures.script(
                folder.resolve("nvidia-smi"), "echo '0, Fake H1, 2'; echo '1, Fake Unified, [N/A]'; echo 'No devices'");
        Path amd = Files.createDirectories(folder.resolve("card1/device"));
        Files.writeString(amd.resolve("mem_info_vram_used"), "4096\n");
        Files.writeString(amd.resolve("device"), "0x74a1\n");
        Files.createDirectories(folder.resolve("card0/device"));

        assertThat(new Gpus(smi, folder).devices())
                .containsExactly(
                        new Gpus.Device("Fake H1", 2L << 20),
                        new Gpus.Device("Fake Unified", null),
                        new Gpus.Device("AMD GPU 0x74a1", 4096L));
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
