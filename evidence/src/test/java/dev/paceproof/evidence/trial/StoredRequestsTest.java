package dev.paceproof.evidence.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestLog;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.TokenChoice;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredRequestsTest {
    private static final String[] PIECES = {"a", "\"", "\\", "\n", ",\"text\":", "é", "🙂", "\ud83d", "x".repeat(30_000)
    };

    @TempDir
    Path folder;

    private static RequestRecord request(long index, Prompt prompt, String reasoning, String text) {
        return new RequestRecord(
                index,
                "128",
                prompt,
                8,
                0,
                0,
                1,
                9,
                null,
                "length",
                text,
                reasoning,
                "",
                5,
                2,
                null,
                RequestRecord.CountSource.USAGE,
                index % 2 == 0 ? null : new int[] {7, (int) index},
                new Chunks(
                        new long[] {3, index}, new int[] {1, 1}, new int[] {reasoning.length(), text.length()}, "rc"),
                index % 3 == 0 ? List.of(new TokenChoice(text, -0.5, List.of())) : null);
    }

    private List<RequestRecord> stored(List<RequestRecord> requests) throws IOException {
        try (RequestLog log = new RequestLog(file())) {
            requests.forEach(log);
        }
        return new StoredRequests().read(file());
    }

    private Path file() {
        return folder.resolve("load.jsonl");
    }

    private static String text(Random random) {
        return random.ints(random.nextInt(4), 0, PIECES.length)
                .mapToObj(i -> PIECES[i])
                .collect(Collectors.joining());
    }

    @Test
    void everyValueComesBackAsItWasWrittenInTheOrderOfThePlan() throws IOException {
        Random random = new Random(1);
        List<RequestRecord> written = IntStream.range(0, 100)
                .mapToObj(i -> request(i, Prompt.of(text(random)), text(random), text(random)))
                .toList();

        List<RequestRecord> read = stored(written.reversed());

        assertThat(Json.MAPPER.writeValueAsString(read)).isEqualTo(Json.MAPPER.writeValueAsString(written));
        for (RequestRecord one : written) {
            RequestRecord kept = read.get((int) one.index());
            assertThat(kept.outputChars()).isEqualTo(one.output().length());
            assertThat(kept.hasTokenIds()).isEqualTo(one.tokenIds() != null);
            for (RequestRecord other : written.subList(0, 10)) {
                assertThat(kept.hasOutputOf(other)).isEqualTo(one.output().equals(other.output()));
                assertThat(kept.hasPromptOf(other)).isEqualTo(one.prompt().equals(other.prompt()));
            }
        }
    }

    @Test
    void summariesTellApartWhatTextsDoAndNeedNoFile() throws IOException {
        Prompt split = new Prompt(List.of(new Prompt.Message("user", "a"), new Prompt.Message("user", "b")));
        List<RequestRecord> read = stored(List.of(
                request(0, split, "so ", "\ud83d"),
                request(1, Prompt.of("auserb"), "", "so \ud83d"),
                request(2, split, "so ", "\ud83e")));
        Files.delete(file());

        assertThat(read.get(0).hasOutputOf(read.get(1))).isTrue();
        assertThat(read.get(0).hasOutputOf(read.get(2))).isFalse();
        assertThat(read.get(0).hasPromptOf(read.get(1))).isFalse();
        assertThat(read.get(0).hasPromptOf(read.get(2))).isTrue();
        assertThatThrownBy(read.get(0)::text)
                .isInstanceOf(DamagedEvidenceException.class)
                .hasMessageEndingWith("is missing.");
    }

    @Test
    void aTextThatChangesAfterItWasFirstReadIsNotBelieved() throws IOException {
        RequestRecord read =
                stored(List.of(request(1, Prompt.of("Well?"), "", "wrong"))).getFirst();
        Files.writeString(file(), Files.readString(file()).replace("wrong", "right"));

        assertThatThrownBy(read::text)
                .isInstanceOf(DamagedEvidenceException.class)
                .hasMessageContaining("load.jsonl");
    }

    @Test
    void damageIsFoundAtTheFirstReading() throws IOException {
        stored(List.of(request(1, Prompt.of("Well?"), "", "yes")));
        String line = Files.readString(file());

        for (String damaged : List.of(
                line.substring(0, line.length() / 2), line.replace("[3,1]", "[3,{}]"), "null\n", "[]\n", "{}\n")) {
            Files.writeString(file(), line + damaged);
            assertThatThrownBy(() -> new StoredRequests().read(file()), damaged)
                    .isInstanceOf(DamagedEvidenceException.class);
        }
    }

    @Property(tries = 100, seed = "1")
    void marginsAreWrittenAndReadAsAPlainList(@ForAll long seed) {
        Random random = new Random(seed);
        double[] margins = random.ints(random.nextInt(200), 0, 4)
                .mapToDouble(kind -> kind == 0 ? random.nextDouble() : kind == 1 ? -0.0 : 0)
                .toArray();

        String json = Json.MAPPER.writeValueAsString(new AnswerScore.Scored(margins, 3, List.of()));

        assertThat(json)
                .isEqualTo(
                        "{\"margins\":" + Json.MAPPER.writeValueAsString(margins) + ",\"recount\":3,\"excerpt\":[]}");
        assertThat(Arrays.equals(
                        Json.MAPPER.readValue(json, AnswerScore.Scored.class).margins(), margins))
                .isTrue();
    }
}
