package dev.paceproof.spec.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.spec.input.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** The schemas, the readers and the examples must agree. */
class SchemaTest {
    private static final String BASE = "https://schemas.invalid/";

    private static String text(Job job) throws IOException {
        return Files.readString(Path.of("../schema/" + new JobReader(job).schema()));
    }

    private static void hasKeys(Job job, Map<String, List<String>> places) throws IOException {
        JsonNode schema = Json.MAPPER.readTree(text(job));
        places.forEach(
                (place, keys) -> assertThat(schema.at(place + "/properties").propertyNames())
                        .as(place)
                        .containsExactlyInAnyOrderElementsOf(keys));
    }

    @Test
    void theSchemasHaveTheReadersKeys() throws IOException {
        hasKeys(
                Job.COMPARE,
                Map.of(
                        "",
                        new JobReader(Job.COMPARE).keys(),
                        "/properties/workload",
                        WorkloadReader.KEYS,
                        "/properties/policy",
                        PolicyReader.KEYS,
                        "/properties/policy/properties/ceilings",
                        PolicyReader.CEILING_KEYS,
                        "/properties/checks",
                        ChecksReader.KEYS,
                        "/$defs/side",
                        SideReader.KEYS,
                        "/properties/source",
                        OriginReader.SOURCE_KEYS,
                        "/properties/build",
                        OriginReader.BUILD_KEYS,
                        "/properties/build/properties/limits",
                        OriginReader.LIMIT_KEYS));
        hasKeys(
                Job.ROUND,
                Map.of(
                        "",
                        new JobReader(Job.ROUND).keys(),
                        "/properties/paths",
                        CampaignReader.PATH_KEYS,
                        "/properties/patches",
                        CampaignReader.PATCH_KEYS,
                        "/properties/rounds",
                        CampaignReader.ROUND_KEYS,
                        "/properties/submitters",
                        CampaignReader.SUBMITTER_KEYS));
        hasKeys(Job.ABLATE, Map.of("", new JobReader(Job.ABLATE).keys()));
        hasKeys(
                Job.QUALIFY,
                Map.of(
                        "",
                        new JobReader(Job.QUALIFY).keys(),
                        "/properties/startup",
                        QualificationReader.STARTUP_KEYS,
                        "/properties/chat",
                        QualificationReader.CHAT_KEYS,
                        "/properties/throughput",
                        QualificationReader.GRID_KEYS,
                        "/properties/targets",
                        TargetsReader.KEYS,
                        "/properties/targets/properties/regression",
                        TargetsReader.REGRESSION_KEYS));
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
