package dev.paceproof.spec.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SuiteReaderTest {
    private static final Path SCHEMA = Path.of("../schema/suite.schema.json");
    private static final String SUITE = """
            tasks:
              - id: sum
                instances: 2
                vars: {a: {between: [1, 9]}, b: {one_of: [10, 20]}, total: {sum: [a, b]}}
                prompt: "{{a}} plus {{b}}?"
                expect: {json: {total: "{{total}}"}}
              - id: echo
                cases: [{id: dots, text: a.b}]
                prompt: Say {{text}}
                expect: {pattern: '^{{text}}$'}
            """;

    @TempDir
    Path folder;

    private static Suite builtIn(String name, long seed) {
        return new SuiteReader(seed, 0).read(Value.ofFlag("--suites", name));
    }

    private Suite read(String text) throws IOException {
        return builtIn(Files.writeString(folder.resolve("own.yaml"), text).toString(), 1);
    }

    @Property(tries = 25, seed = "1")
    void everySeedGivesAWholeQualitySuiteThatSurvivesTheEvidence(@ForAll long seed) {
        Suite suite = builtIn("quality", seed);
        assertThat(suite.tasks()).hasSize(70).extracting(Task::id).doesNotHaveDuplicates();
        assertThat(suite.tasks().stream().map(Task::category).distinct()).hasSize(7);
        assertThat(Json.pretty(suite)).doesNotContain("{{");
        assertThat(Json.MAPPER.readValue(Json.pretty(suite), Suite.class))
                .isEqualTo(builtIn("quality", seed))
                .isNotEqualTo(builtIn("quality", seed + 1));
    }

    @Property(tries = 25, seed = "1")
    void aDrawnSumHasItsOwnAnswerAndNoOther(@ForAll long seed) {
        Task task = builtIn("quality", seed).tasks().getFirst();
        int sum = Pattern.compile("\\d+")
                .matcher(task.question())
                .results()
                .mapToInt(found -> Integer.parseInt(found.group()))
                .sum();
        assertThat(TextGrader.fault(task.expect(), "It is " + sum + ".")).isEmpty();
        assertThat(Stream.of("1" + sum, sum + "0", "-" + sum, "" + (sum + 1)))
                .allMatch(wrong -> TextGrader.fault(task.expect(), wrong).isPresent());
    }

    @Test
    void variablesKeepTheirTypeAndStayTextInAPattern() throws IOException {
        Suite suite = read(SUITE);
        assertThat(suite.name()).isEqualTo("own");
        assertThat(suite.tasks()).extracting(Task::id).containsExactly("sum.1", "sum.2", "echo.dots");
        assertThat(suite.tasks().getFirst().expect().json().path("total").isInt())
                .isTrue();
        assertThat(TextGrader.fault(suite.tasks().getLast().expect(), "a.b")).isEmpty();
        assertThat(TextGrader.fault(suite.tasks().getLast().expect(), "axb")).isPresent();
        assertThat(read("\uFEFF\n" + SUITE.replace("\n", "\r\n").replace("expect:", "Expect:")))
                .isEqualTo(suite);
    }

    @Test
    void aSuiteExtendsAnotherAndReplacesOrSkipsItsTasks() throws IOException {
        Suite suite = read(
                "extends: protocol\nskip: [tools, near_context]\ntasks: [{id: needle, prompt: Hi, expect: {exact: Hi}}]");
        assertThat(suite.kind()).isEqualTo(Suite.Kind.PROTOCOL);
        assertThat(suite.tasks())
                .extracting(Task::id)
                .contains("needle", "over_context")
                .doesNotContain("needle.early", "tool_result", "near_context");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{{b}}?|{{c}}?|own.yaml:5: {{c}} is not defined",
                "[a, b]|[a, c]|own.yaml:4: tasks.vars.total.sum names \"c\"",
                "[1, 9]|[9, 1]|the lower first",
                "{{text}}$|({{text}}|own.yaml:10: tasks.expect.pattern is not a valid regular expression",
                "instances: 2|instance: 2|Did you mean \"instances\"?",
                "instances: 2|instances: 2000|past the limit of 2000 tasks",
                "instances: 2|prompt_tokens: 99|needs {{filler}}",
                "instances: 2|request: {stream: false}|is set by Paceproof",
                "{json: {total: \"{{total}}\"}}|{}|could not fail",
                "{json: {total: \"{{total}}\"}}|{schema: {type: strnig}}|not a usable JSON Schema",
                "{json: {total: \"{{total}}\"}}|{schema: {$ref: other.json}}|points outside",
                "tasks:|extends: own.yaml\\ntasks:|extends itself",
                "tasks:|skip: add\\ntasks:|no id or category"
            })
    void namesTheLineAndTheMend(String good, String bad, String message) {
        assertThatThrownBy(() -> read(SUITE.replace(good, bad.replace("\\n", "\n"))))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void theSchemaHasTheReadersKeysAndAcceptsTheBuiltInSuites() throws IOException {
        JsonNode tree = Json.MAPPER.readTree(SCHEMA);
        Map.of(
                        "",
                        SuiteReader.KEYS,
                        "/$defs/task",
                        TaskReader.KEYS,
                        "/$defs/expect",
                        ExpectationReader.KEYS,
                        "/$defs/variable",
                        Variables.KEYS)
                .forEach((place, keys) -> assertThat(
                                tree.at(place + "/properties").propertyNames())
                        .containsExactlyInAnyOrderElementsOf(keys));
        Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(Files.readString(SCHEMA));
        assertThat(schema.validate(SUITE, InputFormat.YAML)).isEmpty();
        assertThat(schema.validate(SUITE.replace("pattern", "patern"), InputFormat.YAML))
                .isNotEmpty();
        for (String name : SuiteReader.BUILT_IN) {
            JsonNode file = Settings.of(Path.of("../suites", name + ".yaml"))
                    .fields(SuiteReader.KEYS)
                    .get("tasks")
                    .orElseThrow()
                    .json();
            assertThat(schema.validate(Json.MAPPER.createObjectNode().set("tasks", file)))
                    .as(name)
                    .isEmpty();
        }
    }
}
