package dev.paceproof.report.rows;

import dev.paceproof.evidence.json.Json;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A table that is written a row at a time, so that its size does not matter.
 *
 * @param source hands each row to its argument
 */
public record Rows<T>(List<Column<T>> columns, Consumer<Consumer<T>> source) {
    public void writeCsv(Writer out) {
        CsvWriter csv = new CsvWriter(out);
        csv.row(columns.stream().map(Column::name).toList());
        source.accept(row -> csv.row(columns.stream()
                .<@Nullable Object>map(column -> column.value().apply(row))
                .toList()));
    }

    /** One JSON object a line, with texts whole and as they were. */
    public void writeJsonLines(PrintWriter out) {
        source.accept(row -> {
            Map<String, @Nullable Object> cells = new LinkedHashMap<>();
            columns.forEach(column -> cells.put(column.name(), column.value().apply(row)));
            out.println(Json.MAPPER.writeValueAsString(cells));
        });
    }
}
