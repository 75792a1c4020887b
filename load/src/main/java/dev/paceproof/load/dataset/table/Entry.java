package dev.paceproof.load.dataset.table;

import dev.paceproof.evidence.input.InputException;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/**
 * One row as its file has it, before anything is made of its keys.
 *
 * @param values a missing node for a line that is no row
 * @param unit what the position counts, such as "line"
 */
public record Entry(JsonNode values, Path file, String unit, long position, long sizeBytes) {
    /** Follows the name of a column that another before it has too. */
    public static final String SECOND_COLUMN = " (second column)";

    public InputException error(BadRow problem) {
        return new InputException("%s, %s %d: %s".formatted(file, unit, position, problem.getMessage()), problem);
    }
}
