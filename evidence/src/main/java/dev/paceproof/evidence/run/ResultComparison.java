package dev.paceproof.evidence.run;

import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** Compares a recorded result with the recomputed one, both ways: nothing may be changed, missing or added. */
public final class ResultComparison {
    private static final int MOST_PROBLEMS = 50;

    /** Stands for free text. It is drawn, so that no text in the evidence can pass for it. */
    private final String anyText = UUID.randomUUID().toString();

    private final int revision;
    private final List<String> problems = new ArrayList<>();

    private ResultComparison(int revision) {
        this.revision = revision;
    }

    /** A sentence for each difference. The revision is that in the run's header. */
    public static List<String> differences(JsonNode recorded, int revision, Record recomputed) {
        ResultComparison comparison = new ResultComparison(revision);
        // Through text, so that each number is read as the recorded one was.
        comparison.compare(
                "",
                recorded,
                Json.MAPPER.readTree(Json.MAPPER
                        .writer()
                        .withAttribute(FreeText.class, comparison.anyText)
                        .writeValueAsString(recomputed)));
        return comparison.problems;
    }

    private void compare(String path, JsonNode recorded, JsonNode recomputed) {
        if (recorded.isObject() && recomputed.isObject()) {
            Set<String> keys = new LinkedHashSet<>(recomputed.propertyNames());
            keys.removeIf(key -> ResultKeys.addedAfter(revision, recomputed, key));
            keys.addAll(recorded.propertyNames());
            keys.forEach(key -> compare(path + "/" + key, recorded.path(key), recomputed.path(key)));
        } else if (recorded.isArray() && recomputed.isArray() && recorded.size() == recomputed.size()) {
            for (int i = 0; i < recorded.size(); i++) {
                compare(path + "/" + i, recorded.get(i), recomputed.get(i));
            }
        } else if (!(isFree(recomputed) ? recorded.isString() : recorded.equals(recomputed))
                && problems.size() < MOST_PROBLEMS) {
            problems.add(RunFolder.RESULT + " has " + describe(recorded) + " at "
                    + (path.isEmpty() ? "its top" : Format.shortened(path, 200)) + ", but the evidence gives "
                    + describe(recomputed) + ".");
        }
    }

    private boolean isFree(JsonNode node) {
        return anyText.equals(node.stringValue(null));
    }

    private String describe(JsonNode node) {
        return switch (node.getNodeType()) {
            case MISSING -> "nothing";
            case OBJECT -> "an object";
            case ARRAY -> "a list of " + node.size();
            default -> isFree(node) ? "text" : Format.shortened(node.toString(), 200);
        };
    }
}
