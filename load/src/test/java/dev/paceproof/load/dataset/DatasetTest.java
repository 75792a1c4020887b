package dev.paceproof.load.dataset;

import static dev.paceproof.load.dataset.TestDatasets.all;
import static dev.paceproof.load.dataset.TestDatasets.prompts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import blue.strategic.parquet.ParquetWriter;
import com.github.luben.zstd.Zstd;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.Prompts.DatasetFormat;
import dev.paceproof.load.dataset.row.Row;
import dev.paceproof.load.dataset.row.Turn;
import dev.paceproof.load.dataset.table.RowOrder;
import dev.paceproof.load.dataset.table.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatasetTest {
    private static final List<String> PROMPTS = List.of("Café, \"au\" lait", "two");

    @TempDir
    Path folder;

    private Dataset open(String name, byte[] content, boolean timed) throws IOException {
        return open(Files.write(folder.resolve(name), content), null, timed);
    }

    private static Dataset open(Path file, DatasetFormat format, boolean timed) {
        return Dataset.open(TestDatasets.of(file, format, "{}"), timed);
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
                text.getBytes(StandardCharsets.UTF_16BE),
                Zstd.compress(text.getBytes(UTF_8)),
                packed.toByteArray())) {
            Dataset dataset = open(name, saved, false);
            assertThat(prompts(dataset.inOrder())).isEqualTo(PROMPTS);
            assertThat(prompts(dataset.at(dataset.shuffled(1)))).containsExactlyInAnyOrderElementsOf(PROMPTS);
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
        assertThat(prompts(open(file, DatasetFormat.TEXT, false).inOrder())).containsExactly("{\"prompt\": \"a\"}");
        assertThatThrownBy(() -> open(file, DatasetFormat.SHAREGPT, false)).hasMessageContaining("conversations");
    }

    @Test
    void timesAreReadOnlyForAReplayAndMustBeInOrder() throws IOException {
        String azure =
                "TIMESTAMP,ContextTokens,GeneratedTokens\n2023-11-16 18:15:46.5,374,44\n2023-11-16 18:15:47,396,0\n";
        List<Row> rows = all(open("a.csv", azure.getBytes(UTF_8), true).inOrder());
        assertThat(rows.get(1).time().startMs() - rows.get(0).time().startMs()).isEqualTo(500);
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
            assertThat(TestDatasets.of(Files.writeString(file, header + rows), null, "{}")
                            .facts()
                            .timedTrace())
                    .isTrue();
            assertThatThrownBy(() -> open(file, null, true)).hasMessageContainingAll("line 2", "timestamp");
        }
        assertThat(TestDatasets.of(Files.writeString(file, "input_length\n5\n"), null, "{}")
                        .facts()
                        .timedTrace())
                .isFalse();
    }

    @Test
    void aLongTraceIsNotReadToItsEndBeforeItsFirstRow() throws IOException {
        String row = "{\"timestamp\": 0, \"input_length\": 9, \"note\": \"" + "x".repeat(1000) + "\"}\n";
        Dataset trace = open("a.jsonl", (row.repeat(6000) + "broken").getBytes(UTF_8), true);
        assertThat(trace.format()).isEqualTo("JSON, lengths");
        assertThatThrownBy(() -> all(trace.inOrder())).hasMessageContaining("line 6001");
    }

    @Test
    void aFileBeyondTheIndexIsStillSampledToItsEnd() throws IOException {
        String rows = "a\n".repeat(Table.MAX_SAMPLED_ROWS) + "b\n".repeat(Table.MAX_SAMPLED_ROWS / 2);
        Dataset dataset = open("a.txt", rows.getBytes(UTF_8), false);
        assertThat(dataset.size()).isLessThanOrEqualTo(Table.MAX_SAMPLED_ROWS);
        try (Rows sample = dataset.at(dataset.shuffled(1))) {
            assertThat(Stream.generate(sample::next)
                            .limit(900)
                            .filter(row -> TestDatasets.firstText(row).equals("b")))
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
                Dataset dataset = open(file, null, false);
                assertThat(prompts(dataset.at(dataset.shuffled(1))))
                        .containsExactlyInAnyOrderElementsOf(prompts(dataset.inOrder()));
            } catch (InputException e) {
                assertThat(e).hasMessageContaining(file.toString());
            } finally {
                Files.delete(file);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "GBK | 你好，请写一个关于春天的故事，今天天气怎么样", "GBK | 你好世界", "windows-1251 | Привет, расскажи историю о весне",
                        "windows-1251 | Нет мира",
                "Shift_JIS | 今日はいい天気ですね", "EUC-KR | 안녕하세요 오늘 날씨", "KOI8-R | Привет мир", "ISO-8859-7 | Καλημέρα κόσμε"
            })
    void anotherScriptsCodePageIsReadOrRefusedAndNeverGarbled(String charset, String prompt) throws IOException {
        try {
            Dataset dataset =
                    open("a.csv", ("id;prompt\n1;" + prompt + "\n").getBytes(Charset.forName(charset)), false);
            assertThat(prompts(dataset.inOrder())).containsExactly(prompt);
            assertThat(dataset.notes()).singleElement().asString().contains("not UTF-8");
        } catch (InputException e) {
            assertThat(e).hasMessageContainingAll("a.csv", "encoding", "Save it as UTF-8");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "é",
                "Grüße aus München",
                "résumé",
                "It’s “fine” – 5 €",
                "Æblegrød på søndag",
                "¿Qué año?",
                "À côté, crème brûlée",
                "não é, informações",
                "What is the best way to get to the station and then to the café in the morning?"
            })
    void westernTextReadsTheSameInBothEncodingsAndWhereverItStands(String prompt) throws IOException {
        Charset western = Charset.forName("windows-1252");
        for (Charset charset : List.of(UTF_8, western)) {
            assertThat(TextFiles.read(
                            Files.write(folder.resolve("spec.yaml"), ("name: " + prompt).getBytes(charset)), 1000))
                    .isEqualTo("name: " + prompt);
        }
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.writeBytes(("plain\n".repeat(12_000) + prompt + "\n").getBytes(UTF_8));
        joined.writeBytes(prompt.getBytes(western));
        assertThat(prompts(open("a.txt", joined.toByteArray(), false).inOrder()))
                .endsWith("plain", prompt, prompt);
    }

    private Path parquet(String name, Path target) throws IOException {
        Files.createDirectories(target.getParent());
        Files.copy(DatasetTest.class.getResourceAsStream("/parquet/" + name + ".parquet"), target);
        return target;
    }

    /** The files were written by pyarrow, with three row groups and many small pages. */
    @ParameterizedTest
    @ValueSource(strings = {"flat-snappy", "flat-zstd-v2", "nested-gzip", "nested-lz4-v2"})
    void aParquetRowIsTheSameInOrderAndByItsNumber(String name) throws IOException {
        Dataset dataset = open(parquet(name, folder.resolve("rows")), null, name.startsWith("flat"));
        List<Row> rows = all(dataset.inOrder());
        assertThat(rows)
                .map(TestDatasets::firstText)
                .isEqualTo(IntStream.range(0, 300).mapToObj(i -> "row " + i).toList());
        Dataset untimed = open(folder.resolve("rows"), null, false);
        for (int[] numbers : List.of(dataset.shuffled(1), new int[] {299, 7, 7, 120, 119, 64})) {
            assertThat(prompts(untimed.at(numbers)))
                    .isEqualTo(Arrays.stream(numbers).mapToObj(i -> "row " + i).toList());
        }
        Turn second = rows.get(1).turns().getFirst();
        if (name.startsWith("flat")) {
            assertThat(second.fields().body().toString()).isEqualTo("{temperature=0.7}");
            assertThat(second.time().startMs() - rows.getFirst().time().startMs())
                    .isEqualTo(250);
        } else {
            assertThat(second.fields().body().toString()).isEqualTo("{stop=[\".\"]}");
            assertThat(new Prompt(((Turn.Text) second.input()).messages())
                            .messagesOnTheWire()
                            .toString())
                    .isEqualTo("""
                    [{'role':'user','content':'row 1'}, \
                    {'role':'assistant','tool_calls':[{'id':'c1','type':'function','function':{'name':'lamp','arguments':'{}'}}]}, \
                    {'role':'tool','content':'on','tool_call_id':'c1'}]""".replace('\'', '"'));
        }
    }

    /** Each of pyarrow's has a dictionary and three pages of 9 MB, in zstd. Java's writer uses Snappy, and ends a page after 100 rows. */
    @ParameterizedTest
    @ValueSource(strings = {"flat-large-pages", "nested-large-pages", "snappy"})
    void rowsAreWholeOnBothSidesOfALargePagesEnd(String name) throws IOException {
        Path file = folder.resolve("rows");
        boolean snappy = name.equals("snappy");
        int pageRows = snappy ? 100 : 10;
        IntFunction<String> text = row -> "row " + row + " " + "a".repeat(9_000_000 / pageRows);
        if (snappy) {
            try (ParquetWriter<String> out = ParquetWriter.writeFile(
                    MessageTypeParser.parseMessageType("message rows { required binary prompt (STRING); }"),
                    file.toFile(),
                    (row, columns) -> columns.write("prompt", row))) {
                for (int row = 0; row < 4 * pageRows; row++) {
                    out.write(text.apply(row));
                }
            }
        } else {
            parquet(name, file);
        }
        Dataset dataset = open(file, null, false);
        int[] numbers = {4 * pageRows - 1, pageRows - 1, pageRows, 0, 2 * pageRows - 1, 2 * pageRows};

        assertThat(prompts(dataset.at(numbers))
                        .equals(Arrays.stream(numbers).mapToObj(text).toList()))
                .isTrue();
        assertThat(prompts(dataset.inOrder())
                        .equals(IntStream.range(0, 4 * pageRows).mapToObj(text).toList()))
                .isTrue();
    }

    @Test
    void aDamagedParquetFileIsReadOrRefusedWithItsName() throws IOException {
        byte[] whole = Files.readAllBytes(parquet("flat-snappy", folder.resolve("whole")));
        assertThatThrownBy(() -> open("cut.parquet", Arrays.copyOf(whole, whole.length / 2), false))
                .hasMessageContainingAll("cut.parquet", "not a whole Parquet file");
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < 60; i++) {
            byte[] damaged = whole.clone();
            damaged[4 + random.nextInt(whole.length - 8)] ^= (byte) (1 + random.nextInt(255));
            try {
                all(open(i + ".parquet", damaged, false).inOrder());
            } catch (InputException e) {
                assertThat(e).hasMessageContaining(i + ".parquet");
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    @Test
    void aFolderIsItsShardsAndItsSplitMustBeChosen() throws IOException {
        Path shards = folder.resolve("set");
        for (int i = 0; i < 3; i++) {
            parquet("flat-snappy", shards.resolve("data/train-0000" + i + ".parquet"));
        }
        Files.writeString(shards.resolve("README.md"), "About");
        Files.writeString(shards.resolve("dataset_info.json"), "{}");
        Dataset dataset = open(shards, null, false);
        assertThat(prompts(dataset.at(dataset.shuffled(1))))
                .containsExactlyInAnyOrderElementsOf(prompts(dataset.inOrder()))
                .hasSize(900);

        Files.write(shards.resolve("data/test.jsonl.zst"), Zstd.compress("{\"problem\": \"two\"}".getBytes(UTF_8)));
        assertThatThrownBy(() -> open(shards, null, false)).hasMessageContainingAll("train, test", "--dataset-split");
        assertThatThrownBy(() -> TestDatasets.of(shards, null, "{'split': 'test'}"))
                .hasMessageContainingAll("test.jsonl.zst, line 1", "--column prompt=NAME");
        assertThat(prompts(Dataset.open(
                                TestDatasets.of(shards, null, "{'split': 'test', 'columns': {'prompt': 'Problem'}}"),
                                false)
                        .inOrder()))
                .containsExactly("two");
    }

    @Property(tries = 100, seed = "1")
    void anOrderHasEveryRowOnce(@ForAll @Size(max = 40) List<@IntRange(max = 20) Integer> lengths, @ForAll long seed) {
        List<Table.Stretch> stretches = new ArrayList<>();
        int rows = 0;
        for (int length : lengths) {
            stretches.add(new Table.Stretch(rows, rows + length, length % 3 == 0));
            rows += length;
        }
        assertThat(Arrays.stream(RowOrder.of(stretches, seed)).sorted().toArray())
                .isEqualTo(IntStream.range(0, rows).toArray());
    }
}
