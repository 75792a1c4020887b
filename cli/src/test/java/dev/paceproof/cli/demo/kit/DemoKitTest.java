package dev.paceproof.cli.demo.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.process.Programs;
import dev.paceproof.evidence.input.InputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoKitTest {
    private static final int Q4_0 = 2;
    private static final int Q8_0 = 7;

    @TempDir
    Path folder;

    private final HeardProgress progress = new HeardProgress();

    /** A header with a list of strings to skip before the file type. */
    private static byte[] gguf(int fileType) {
        ByteBuffer header = ByteBuffer.allocate(200).order(ByteOrder.LITTLE_ENDIAN);
        header.put("GGUF".getBytes(UTF_8)).putInt(3).putLong(0).putLong(2);
        header.putLong(1)
                .put((byte) 'k')
                .putInt(9)
                .putInt(8)
                .putLong(2)
                .putLong(1)
                .put((byte) 'a')
                .putLong(0);
        header.putLong(17).put("general.file_type".getBytes(UTF_8)).putInt(4).putInt(fileType);
        return Arrays.copyOf(header.array(), header.position());
    }

    private DemoKit prepare(byte[] model) throws Exception {
        Path file = folder.resolve(Arrays.hashCode(model) + ".gguf");
        if (!Files.exists(file)) {
            Files.write(file, model);
        }
        return DemoKit.prepare(new Home(folder.resolve("state")), file, progress, Map.of("PATH", folder + "/bin"));
    }

    private void installLlama(String quantizer) throws IOException {
        script(folder.resolve("bin/llama-server"), "");
        script(folder.resolve("bin/llama-quantize"), quantizer);
    }

    @Test
    void theUsersModelIsMadeCoarserThanItIs() throws Exception {
        installLlama("echo $1 $4 > \"$3\"");

        DemoKit kit = prepare(gguf(Q8_0));

        assertThat(kit.damagedModel()).hasContent("--allow-requantize Q4_0");
        assertThat(kit.modelArguments()).isEmpty();
        assertThat(prepare(gguf(Q4_0)).damagedModel()).hasContent("--allow-requantize Q2_K");
    }

    @Test
    void aFailedStepLeavesNothingAndTwoAtOnceRepeatItOnce() throws Exception {
        installLlama("echo half > \"$3\"; echo disk full; exit 1");
        assertThatThrownBy(() -> prepare(gguf(Q8_0)))
                .isInstanceOf(DemoUnavailableException.class)
                .hasMessageContainingAll("disk full", "Run: ");
        assertThat(folder.resolve("state/models").toFile().list()).containsExactly("setup.lock");

        installLlama("echo run >> '" + folder + "/runs'; sleep 0.1; echo whole > \"$3\"");
        FutureTask<DemoKit> other = new FutureTask<>(() -> prepare(gguf(Q8_0)));
        Thread.ofPlatform().start(other);
        assertThat(prepare(gguf(Q8_0))).isEqualTo(other.get());
        assertThat(other.get().damagedModel()).hasContent("whole");
        assertThat(folder.resolve("runs")).hasContent("run");
    }

    @Test
    void withoutLlamaCondaInstallsItOnceAndWithoutCondaALineIsGiven() throws Exception {
        assertThatThrownBy(() -> prepare(gguf(Q8_0)))
                .isInstanceOf(DemoUnavailableException.class)
                .hasMessageEndingWith(Programs.CONDA_INSTALL_LINE);

        Path program = script(folder.resolve("program"), "echo > \"$3\"");
        script(
                folder.resolve("bin/micromamba"),
                "mkdir -p \"$5/bin\"; for p in server quantize; do cp '" + program + "' \"$5/bin/llama-$p\"; done");
        prepare(gguf(Q8_0));

        assertThat(prepare(gguf(Q8_0)).llamaServer()).startsWith(folder.resolve("state/tools"));
        assertThat(progress.steps)
                .containsExactly("Installing llama.cpp from conda-forge", "Quantizing the model to Q4_0");
    }

    @Test
    void aModelCutAnywhereIsBadInput() {
        byte[] whole = gguf(Q8_0);
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> prepare(cut))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("--model");
        }
    }

    private static Path script(Path file, String body) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}
