package dev.paceproof.evidence.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class VerificationTest {
    record Result(
            String verdict,
            int score,
            @FreeText String summary,
            @FreeText List<String> reasons,
            List<String> reasonCodes) {}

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
        folder.finish(
                new Result("faster", 42, "in the words of an old release", List.of("old words"), List.of("faster")));
    }

    private List<String> problems() {
        return Verification.of(
                        folder,
                        run -> new Result(
                                "faster",
                                2 * run.read("blocks/data.json", Integer.class),
                                "new words",
                                List.of("new words"),
                                List.of("faster")))
                .problems();
    }

    @Test
    void passesThoughALaterReleaseRewords() throws IOException {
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "blocks/more.json",
                "more.json",
                "notes.txt",
                "openai-infqps-toy-20260101-000000.json",
                "blocks/engine.log",
                "blocks/report.html",
                ".hidden"
            })
    void noticesAnAddedFileThoughItIsSealedToo(String name) {
        folder.write(name, 1);
        assertThat(problems()).containsExactly(name + " was added after the run.");
        folder.seals().add(name);
        assertThat(problems()).containsExactly(name + " was added after the run.");
    }

    @Test
    void noticesAnAddedLink() throws IOException {
        Files.createSymbolicLink(root.resolve("link"), root.resolve("nowhere"));
        assertThat(problems()).containsExactly("link was added after the run.");
    }

    private void sealAgain(String result) throws IOException {
        Files.write(
                root.resolve(Seals.FILE),
                Files.readAllLines(root.resolve(Seals.FILE)).subList(0, 2));
        Files.writeString(root.resolve(RunFolder.RESULT), result.replace('\'', '"'));
        folder.seals().add(RunFolder.RESULT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "[]",
                "null",
                "'faster'",
                "{'verdict': 'faster', 'score': '42', 'summary': '', 'reasons': [''], 'reason_codes': ['faster']}",
                "{'verdict': 'faster', 'summary': '', 'reasons': [''], 'reason_codes': ['faster']}",
                "{'verdict': 'faster', 'score': 42, 'summary': 1, 'reasons': [''], 'reason_codes': ['faster']}",
                "{'verdict': 'faster', 'score': 42, 'summary': '', 'reasons': [], 'reason_codes': ['faster']}",
                "{'verdict': 'faster', 'score': 42, 'summary': '', 'reasons': ['']}",
                "{'verdict': 'faster', 'score': 42, 'summary': '', 'reasons': [''], 'reason_codes': ['faster'], 'more': 'text'}",
                "{'verdict': 'slower', 'verdict': 'faster', 'score': 42, 'summary': '', 'reasons': [''], 'reason_codes': ['faster']}"
            })
    void noticesAResultThatWasSealedAgain(String forged) throws IOException {
        sealAgain("{'verdict': 'faster', 'score': 42, 'summary': '', 'reasons': [''], 'reason_codes': ['faster']}");
        assertThat(problems()).isEmpty();
        sealAgain(forged);
        assertThat(problems()).isNotEmpty().allMatch(problem -> problem.contains(RunFolder.RESULT));
    }

    @Test
    void anEarlierRevisionNeedsOnlyItsOwnKeysButALaterKeyMustBeRightWhereItStands() {
        Result recomputed = new Result("faster", 42, "", List.of(""), List.of("faster"));
        ObjectNode recorded = Json.MAPPER.valueToTree(recomputed);
        recorded.remove("reason_codes");
        assertThat(ResultComparison.differences(recorded, 0, recomputed)).isEmpty();
        recorded.putArray("reason_codes").add("slower");
        assertThat(ResultComparison.differences(recorded, 0, recomputed)).hasSize(1);
    }

    @Test
    void evidenceThatGivesNoResultDoesNotPass() {
        assertThat(Verification.of(folder, _ -> {
                            throw new NoSuchElementException();
                        })
                        .problems())
                .singleElement()
                .asString()
                .contains("gives no result");
    }

    @Test
    void aForgedResultWithMatchingHashesStillFails() throws IOException {
        String digest = folder.seals().digest();
        Files.write(
                root.resolve(Seals.FILE),
                Files.readAllLines(root.resolve(Seals.FILE)).subList(0, 2));
        assertThat(problems()).singleElement().asString().contains("no sealed result");
        folder.finish(new Result("faster", 99, "", List.of(""), List.of("faster")));
        assertThat(problems()).containsExactly("result.json has 99 at /score, but the evidence gives 42.");
        assertThat(folder.seals().digest()).isNotEqualTo(digest);
    }

    @Test
    void neverOverwrites() {
        assertThatThrownBy(() -> RunFolder.create(root, folder.header(), Map.of()))
                .hasMessageContaining("already in use");
    }
}
