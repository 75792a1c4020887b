package dev.paceproof.load.dataset;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.DatasetFacts;
import dev.paceproof.evidence.spec.DatasetOptions;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.load.dataset.row.Row;
import dev.paceproof.load.dataset.row.Turn;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Datasets as a spec reader would have resolved them. */
public final class TestDatasets {
    private TestDatasets() {}

    /** The options are JSON with single quotes, over the defaults. */
    public static Prompts inspected(Prompts prompts, String options) {
        ObjectNode merged = Json.MAPPER
                .<ObjectNode>valueToTree(DatasetOptions.NONE)
                .setAll(Json.MAPPER.readTree(options.replace('\'', '"')).asObject());
        DatasetOptions given = Json.MAPPER.treeToValue(merged, DatasetOptions.class);
        return prompts.with(new Prompts.Reading(
                given, Dataset.inspect(prompts.with(new Prompts.Reading(given, DatasetFacts.ASSUMED)))));
    }

    public static Prompts of(Path file, Prompts.DatasetFormat format, String options) {
        return inspected(new Prompts(List.of(), 8, false, 0, 0, 1, 1, file.toString(), format), options);
    }

    static List<Row> all(Rows rows) {
        try (rows) {
            return Stream.generate(rows::next)
                    .takeWhile(Objects::nonNull)
                    .filter(row -> !row.passedOver())
                    .toList();
        }
    }

    static String firstText(Row row) {
        return ((Turn.Text) row.turns().getFirst().input())
                .messages()
                .getFirst()
                .content();
    }

    static List<String> prompts(Rows rows) {
        return all(rows).stream().map(TestDatasets::firstText).toList();
    }
}
