package dev.paceproof.load.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Prompts.DatasetFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DatasetTest {
    private static final List<String> PROMPTS = List.of("Café, \"au\" lait", "two");

    @TempDir
    Path folder;

    private Dataset open(String name, byte[] content, boolean timed) throws IOException {
        return Dataset.open(Files.write(folder.resolve(name), content), null, timed);
    }

    private static List<Row> all(Rows rows) {
        try (rows) {
            return Stream.generate(rows::next).takeWhile(Objects::nonNull).toList();
        }
    }

    private static List<String> prompts(Rows rows) {
        return all(rows).stream()
                .map(row -> row.messages().getFirst().content())
                .toList();
    }

    static Stream<Arguments> formats() {
        String json = "\"Café, \\\"au\\\" lait\"";
        return Stream.of(
                Arguments.of("a.txt", "Café, \"au\" lait\n\n  two  \n"),
                Arguments.of("a.jsonl", "{\"prompt\": " + json + "}\n\n{\"Text\": \"two\", \"id\": [1]}"),
                Arguments.of("a.json", "[\n  " + json + ",\n  {\n \"prompt\": \"two\"\n},\n]\n"),
                Arguments.of("no-extension", """
                        {"messages": [{"role": "user", "content": %s}]}
                        {"body": {"messages": [{"Role": "User", "content": [{"type": "text", "text": "two"}]}]}}
                        """.formatted(json)),
                Arguments.of("lists.jsonl", """
                        [{"role": "user", "content": %s}]
                        [{"role": "user", "content": "two"}]
                        """.formatted(json)),
                Arguments.of("sharegpt.json", """
                        [{"conversations": []}, {"conversations": [{"from": "human", "value": %s}]},
                         {"conversations": [{"from": "gpt", "value": "cut"}, {"from": "human", "value": "two"}]}]
                        """.formatted(json)),
                Arguments.of("a.csv", "id,prompt\n1,\"Café, \"\"au\"\" lait\"\n2,two\n"),
                Arguments.of("excel.csv", "sep=;\nMy prompts;\n ID ; Prompt \n1;Café, \"au\" lait\n;\n2; two;\n"),
                Arguments.of("table.txt", "prompt\tmax_tokens\nCafé, \"au\" lait\t1,024\ntwo\t8.0\n"));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void everyFormatReadsTheSameHoweverItWasSaved(String name, String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        for (byte[] saved : List.of(
                text.getBytes(UTF_8),
                ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8),
                text.replace("\n", "\r").getBytes(Charset.forName("windows-1252")),
                ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE),
                text.getBytes(StandardCharsets.UTF_16),
                packed.toByteArray())) {
            Dataset dataset = open(name, saved, false);
            assertThat(prompts(dataset.inOrder())).isEqualTo(PROMPTS);
            assertThat(prompts(dataset.shuffled(1, 0))).containsExactlyInAnyOrderElementsOf(PROMPTS);
        }
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                Arguments.of(
                        "a.jsonl",
                        "{\"prompt\": \"a\"}\n\n{\"prompt\": \"b}\n",
                        "line 3: the row that starts here is not valid JSON"),
                Arguments.of(
                        "a.jsonl",
                        "{\"prompt\": \"a\"}\r\n{\"promt\": \"b\"}",
                        "line 2: the row has no prompt; its keys are [promt]"),
                Arguments.of("a.jsonl", "{\"prompt\": \"a\", \"max_tokens\": -1}", "line 1: \"max_tokens\" is -1"),
                Arguments.of(
                        "a.jsonl",
                        "{\"messages\": [{\"role\": \"user\", \"content\": [{\"image_url\": 1}]}]}",
                        "not text"),
                Arguments.of("a.jsonl", "{\"input_length\": 99999999999}", "at most 4000000"),
                Arguments.of("a.csv", "prompt\n\"two\nlines\"\nred, green\n", "line 4: the row has 2 cells"),
                Arguments.of("a.csv", "id,prompt\n1,\"open\n2,b\n", "line 2: a quote opens"),
                Arguments.of("a.csv", "id,name\n1,b\n", "no header names a column"),
                Arguments.of("a.xlsx", "PK\3\4\24\0\0\0", "not a text file"),
                Arguments.of("a.txt", "\n \n", "holds no prompts"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultNamesTheFileAndTheLine(String name, String text, String message) {
        assertThatThrownBy(() -> open(name, text.getBytes(UTF_8), false))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(name, message);
    }

    @Test
    void aDeclaredFormatOverridesDetection() throws IOException {
        Path file = Files.writeString(folder.resolve("a.jsonl"), "{\"prompt\": \"a\"}");
        assertThat(prompts(Dataset.open(file, DatasetFormat.TEXT, false).inOrder()))
                .containsExactly("{\"prompt\": \"a\"}");
        assertThatThrownBy(() -> Dataset.open(file, DatasetFormat.SHAREGPT, false))
                .hasMessageContaining("conversations");
    }

    @Test
    void timesAreReadOnlyForAReplayAndMustBeInOrder() throws IOException {
        String azure =
                "TIMESTAMP,ContextTokens,GeneratedTokens\n2023-11-16 18:15:46.5,374,44\n2023-11-16 18:15:47,396,0\n";
        List<Row> rows = all(open("a.csv", azure.getBytes(UTF_8), true).inOrder());
        assertThat(rows.get(1).timestampMs() - rows.get(0).timestampMs()).isEqualTo(500);
        byte[] unsorted = (azure + "2023-11-16 18:15:00,1,1\n").getBytes(UTF_8);
        assertThat(all(open("a.csv", unsorted, false).inOrder())).hasSize(3);
        assertThatThrownBy(() -> open("a.csv", unsorted, true))
                .hasMessageContaining("line 4: the timestamp is earlier");
    }

    @Test
    void aTraceWithAFaultyFirstTimeIsStillATrace() throws IOException {
        String header = "timestamp,input_length\n";
        Path file = folder.resolve("a.csv");
        for (String rows : List.of("n/a,1.2E+03\n", ",5\n10,5\n")) {
            assertThat(Dataset.isTimedTrace(Files.writeString(file, header + rows), null))
                    .isTrue();
            assertThatThrownBy(() -> Dataset.open(file, null, true)).hasMessageContainingAll("line 2", "timestamp");
        }
        assertThat(Dataset.isTimedTrace(Files.writeString(file, "input_length\n5\n"), null))
                .isFalse();
    }

    @Test
    void aLongTraceIsNotReadToItsEndBeforeItsFirstRow() throws IOException {
        String row = "{\"timestamp\": 0, \"input_length\": 9, \"note\": \"" + "x".repeat(1000) + "\"}\n";
        Dataset trace = open("a.jsonl", (row.repeat(6000) + "broken").getBytes(UTF_8), true);
        assertThat(trace.firstRow().inputTokens()).isEqualTo(9);
        assertThatThrownBy(() -> all(trace.inOrder())).hasMessageContaining("line 6001");
    }

    @Test
    void aFileBeyondTheIndexIsStillSampledToItsEnd() throws IOException {
        String rows = "a\n".repeat(RowIndex.MAX_ROWS) + "b\n".repeat(RowIndex.MAX_ROWS / 2);
        Dataset dataset = open("a.txt", rows.getBytes(UTF_8), false);
        assertThat(dataset.size()).isLessThanOrEqualTo(RowIndex.MAX_ROWS);
        try (Rows sample = dataset.shuffled(1, 0)) {
            assertThat(Stream.generate(sample::next)
                            .limit(900)
                            .filter(row -> row.messages().getFirst().content().equals("b")))
                    .hasSizeBetween(250, 350);
        }
    }

    @Property(tries = 300, seed = "1")
    void anyTextIsReadOrRefusedWithAMessage(@ForAll @Size(max = 14) List<@IntRange(max = 15) Integer> picks)
            throws IOException {
        List<String> pieces = List.of(
                "{",
                "}",
                "[",
                "]",
                "\"",
                ",",
                ":",
                "\n",
                "\r",
                "\\",
                "\"prompt\"",
                "prompt",
                "\"messages\"",
                "1",
                "\uFEFF",
                " ");
        String text = picks.stream().map(pieces::get).collect(joining());
        for (String extension : List.of(".json", ".csv")) {
            Path file = Files.writeString(Files.createTempFile("rows", extension), text);
            try {
                Dataset dataset = Dataset.open(file, null, false);
                assertThat(prompts(dataset.shuffled(1, 0)))
                        .containsExactlyInAnyOrderElementsOf(prompts(dataset.inOrder()));
            } catch (InputException e) {
                assertThat(e).hasMessageContaining(file.toString());
            } finally {
                Files.delete(file);
            }
        }
    }
}
