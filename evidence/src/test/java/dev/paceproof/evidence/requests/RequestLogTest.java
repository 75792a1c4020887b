package dev.paceproof.evidence.requests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RequestRecord.CountSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestLogTest {
    private static final String[] PIECES = {"a", "\"", "\\", "\n", "\u0001", "\u007f", "é", "語", "🙂", "x".repeat(4095)
    };

    private static String text(Random random) {
        return random.ints(random.nextInt(6), 0, PIECES.length)
                .mapToObj(i -> PIECES[i])
                .collect(joining());
    }

    private static long number(Random random) {
        return random.nextBoolean()
                ? random.nextLong() >> random.nextInt(64)
                : (long) Math.pow(10, random.nextInt(12)) - random.nextInt(2);
    }

    private static <T> T sometimes(Random random, T value) {
        return random.nextBoolean() ? value : null;
    }

    private static RequestRecord request(Random random, String answer) {
        int count = random.nextInt(4);
        int[] ints = IntStream.generate(() -> (int) number(random)).limit(count).toArray();
        return new RequestRecord(
                number(random),
                text(random),
                new Prompt(Stream.generate(() -> new Prompt.Message(text(random), text(random)))
                        .limit(count)
                        .toList()),
                random.nextInt(),
                number(random),
                number(random),
                number(random),
                number(random),
                sometimes(random, text(random)),
                sometimes(random, text(random)),
                answer,
                text(random),
                text(random),
                sometimes(random, random.nextInt()),
                random.nextInt(),
                sometimes(random, random.nextInt()),
                random.nextBoolean() ? CountSource.USAGE : CountSource.TOKEN_IDS,
                sometimes(random, ints),
                new Chunks(
                        LongStream.generate(() -> number(random)).limit(count).toArray(),
                        ints,
                        random.ints(count).toArray(),
                        "crt"),
                sometimes(
                        random,
                        List.of(new TokenChoice(
                                text(random), -0.5, List.of(new TokenChoice.Alternative("b", -1e-9))))));
    }

    @Property(tries = 500, seed = "1")
    void writesWhatJacksonWould(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        RequestRecord request = request(random, text(random));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (RequestLog log = new RequestLog(out)) {
            log.accept(request);
        }
        assertThat(out.toString(UTF_8)).isEqualTo(Json.MAPPER.writeValueAsString(request) + "\n");
    }

    @Test
    void readsBackEvenHalfASurrogatePairAndAfterAnInterrupt(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("requests.jsonl");
        Random random = new Random(1);
        List<RequestRecord> written = Stream.generate(() -> request(random, "\ude42 \ud83d"))
                .limit(50)
                .toList();
        try (RequestLog log = new RequestLog(file)) {
            Thread.currentThread().interrupt();
            written.forEach(log);
        } finally {
            Thread.interrupted();
        }
        List<RequestRecord> read = new ArrayList<>();
        RequestLog.read(file, read::add);
        assertThat(read).usingRecursiveComparison().isEqualTo(written);
        assertThatThrownBy(() -> new RequestLog(file)).isInstanceOf(FileAlreadyExistsException.class);
    }
}
