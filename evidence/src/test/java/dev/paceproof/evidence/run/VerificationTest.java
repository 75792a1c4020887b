package dev.paceproof.evidence.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.identity.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerificationTest {
    @TempDir
    Path root;

    private RunFolder folder;

    @BeforeEach
    void finishARun() {
        Host host = new Host("host", "os", "cpu", 1, 1, List.of());
        folder = RunFolder.create(
                root, RunHeader.start("test", 1, "name", 1L, host, "1", InstantSource.fixed(Instant.EPOCH)), Map.of());
        folder.write("blocks/data.json", 21);
        folder.seals().add("blocks");
        folder.finish(Map.of("verdict", "faster", "score", 42, "summary", "in the words of an old release"));
    }

    private List<String> problems() {
        return Verification.of(
                        folder,
                        run -> Map.of(
                                "verdict",
                                "faster",
                                "score",
                                2 * run.read("blocks/data.json", Integer.class),
                                "summary",
                                "new words",
                                "added",
                                1))
                .problems();
    }

    @Test
    void passesThoughALaterReleaseRewordsAndAddsKeys() throws IOException {
        Files.writeString(root.resolve("report.html"), "derived");
        assertThat(problems()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.json", "spec.json", "blocks/data.json", "result.json", "hashes.jsonl"})
    void noticesAnEditAndARemoval(String name) throws IOException {
        Files.writeString(root.resolve(name), " " + Files.readString(root.resolve(name)));
        assertThat(problems()).anyMatch(problem -> problem.contains(name));
        Files.delete(root.resolve(name));
        assertThat(problems()).anyMatch(problem -> problem.contains(name));
    }

    @Test
    void noticesAnAddedFile() {
        folder.write("blocks/more.json", 1);
        assertThat(problems()).containsExactly("blocks/more.json was added after the run.");
    }

    @Test
    void aForgedResultWithMatchingHashesStillFails() throws IOException {
        String digest = folder.seals().digest();
        Files.write(
                root.resolve(Seals.FILE),
                Files.readAllLines(root.resolve(Seals.FILE)).subList(0, 2));
        assertThat(problems()).singleElement().asString().contains("no sealed result");
        folder.finish(Map.of("verdict", "faster", "score", 99));
        assertThat(problems()).containsExactly("result.json has 99 at /score, but the evidence gives 42.");
        assertThat(folder.seals().digest()).isNotEqualTo(digest);
    }

    @Test
    void neverOverwrites() {
        assertThatThrownBy(() -> RunFolder.create(root, folder.header(), Map.of()))
                .hasMessageContaining("already in use");
    }
}
