package dev.paceproof.spec.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.spec.input.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The schemas, the readers and the examples must agree. */
class SchemaTest {
    private static final String BASE = "https://schemas.invalid/";

    private static String text(Job job) throws IOException {
        return Files.readString(Path.of("../schema/" + new JobReader(job).schema()));
    }

    @ParameterizedTest
    @EnumSource
    void theSchemaAndTheReaderAcceptEveryExample(Job job) throws IOException {
        Map<String, String> schemas = new HashMap<>();
        for (Job each : Job.values()) {
            schemas.put(BASE + new JobReader(each).schema(), text(each));
        }
        String name = new JobReader(job).schema();
        Schema schema = SchemaRegistry.withDefaultDialect(
                        SpecificationVersion.DRAFT_2020_12, registry -> registry.schemas(schemas))
                .getSchema(SchemaLocation.of(BASE + name));
        assertThat(schema.validate("policy: {min_gian: 1%}", InputFormat.YAML)).isNotEmpty();
        int examples = 0;
        try (Stream<Path> files = Files.walk(Path.of("../examples"))) {
            for (Path example :
                    files.filter(file -> file.toString().endsWith(".yaml")).toList()) {
                String content = Files.readString(example);
                assertThat(content).as(example.toString()).contains(".schema.json");
                if (content.contains(name)) {
                    examples++;
                    assertThat(schema.validate(content, InputFormat.YAML))
                            .as(example.toString())
                            .isEmpty();
                    assertThat(new JobReader(job)
                                    .read(Settings.of(example), Map.of())
                                    .sides())
                            .isNotEmpty();
                }
            }
        }
        assertThat(examples).isGreaterThan(1);
    }
}
