package dev.paceproof.engine.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.process.Fixtures;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FingerprintsTest {
    @TempDir
    Path folder;

    private final Map<String, String> inherited = new HashMap<>(Map.of("PATH", "bin", "HF_TOKEN", "first-secret"));
    private final List<String> command = new ArrayList<>(List.of(
            "engine",
            "serve.py",
            "--model=my model.gguf",
            "--log-file",
            "out.json",
            "notes.txt",
            "-c",
            "pin bin/inner --config a.yaml > run.json",
            "--api-key",
            "one-key"));
    private String name = "baseline";

    @BeforeEach
    void layOutAnEngine() throws IOException {
        Fixtures.script(folder.resolve("bin/engine"), "");
        Fixtures.script(folder.resolve("bin/inner"), "");
        for (String file : List.of("serve.py", "my model.gguf", "a.yaml", "weights.dat", "src/deep/kernel.cu")) {
            write(file, "first");
        }
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        Files.writeString(folder.resolve(file), text);
    }

    private Fingerprint fingerprint() {
        Side side = new Side(
                name,
                new SideSource.Command(),
                command,
                new TreeMap<>(),
                List.of("UNSET"),
                folder.toString(),
                List.of(folder.resolve("weights.dat").toString()),
                List.of(folder.resolve("src").toString()),
                null,
                1,
                null);
        return new Fingerprints(new Home(folder.resolve("src/state")), inherited).of(side);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bin/engine",
                "bin/inner",
                "serve.py",
                "my model.gguf",
                "a.yaml",
                "weights.dat",
                "src/deep/kernel.cu",
                "src/new.py"
            })
    void whatTheEngineReadsCounts(String file) throws IOException {
        String before = fingerprint().key();
        write(file, "second");

        assertThat(fingerprint().key()).isNotEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "out.json",
                "run.json",
                "notes.txt",
                "src/.git/HEAD",
                "src/deep/__pycache__/a.pyc",
                "src/state/runs/a"
            })
    void whatARunWritesDoesNot(String file) throws IOException {
        Fingerprint before = fingerprint();
        write(file, "second");

        assertThat(fingerprint()).isEqualTo(before);
    }

    @Test
    void theNameSecretsAndTheTerminalDoNotCountButAnUnknownVariableDoes() {
        Fingerprint before = fingerprint();
        name = "candidate";
        command.set(command.size() - 1, "another-key");
        inherited.putAll(Map.of(
                "HF_TOKEN",
                "second-secret",
                "NEW_API_KEY",
                "third",
                "PWD",
                "/",
                "SHLVL",
                "3",
                "SSH_TTY",
                "SLURM_JOB_ID",
                "SGLANG_RUN_ID",
                "x",
                "TERM",
                "vt",
                "UNSET",
                "1"));
        assertThat(fingerprint()).isEqualTo(before);

        inherited.put("SOME_NEW_KERNEL_SWITCH", "1");
        String withVariable = fingerprint().key();
        command.add("--fast");
        assertThat(List.of(before.key(), withVariable, fingerprint().key())).doesNotHaveDuplicates();
    }

    @Test
    void aRenameCountsAndALoopOfLinksEnds() throws IOException {
        String before = fingerprint().key();
        Files.createSymbolicLink(folder.resolve("src/deep/loop"), folder.resolve("src"));
        assertThat(fingerprint().key()).isEqualTo(before);

        Files.move(folder.resolve("src/deep/kernel.cu"), folder.resolve("src/kernel.cu"));
        assertThat(fingerprint().key()).isNotEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        "absent, not on the PATH",
        "./absent, does not exist",
        "./serve.py, chmod +x",
        "serve.py, ./serve.py",
        "A=1, Put 'env'"
    })
    void aProgramThatCannotRunIsNamedWithItsMend(String program, String mend) {
        command.set(0, program);

        assertThatThrownBy(this::fingerprint)
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("baseline", program, mend);
    }

    @Test
    void missingWeightsAreNamed() throws IOException {
        Files.delete(folder.resolve("weights.dat"));

        assertThatThrownBy(this::fingerprint).isInstanceOf(InputException.class).hasMessageContaining("weights.dat");
    }

    @Test
    void aLargeFilesHashIsRememberedUntilItChangesEvenWithItsDateSetBack() throws Exception {
        Home home = new Home(folder.resolve("state"));
        Path file = Files.writeString(folder.resolve("large"), "a".repeat(1 << 20));
        FileTime modified = Files.getLastModifiedTime(file);
        String first = new FileHashes(home, InstantSource.fixed(modified.toInstant())).of(file);
        assertThat(home.hashes()).as("a file that was just written").doesNotExist();

        FileHashes later = new FileHashes(home, InstantSource.offset(InstantSource.system(), Duration.ofHours(1)));
        assertThat(later.of(file)).isEqualTo(first);
        Path entry = home.hashes().toFile().listFiles()[0].toPath();
        Files.writeString(entry, Files.readString(entry).replace(first, "f".repeat(64)));
        assertThat(later.of(file)).isEqualTo("f".repeat(64));

        Thread.sleep(20);
        Files.setLastModifiedTime(Files.writeString(file, "b".repeat(1 << 20)), modified);
        assertThat(later.of(file)).isEqualTo(Sha256.of("b".repeat(1 << 20)));
    }
}
