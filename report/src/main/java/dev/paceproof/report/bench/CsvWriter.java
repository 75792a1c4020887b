package dev.paceproof.report.bench;

import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows for a spreadsheet. Text is always quoted, and can never start a formula. What was not measured is empty. */
final class CsvWriter {
    /** Excel's cells hold 32,767 characters, and a longer one spills into the rows below. */
    private static final int LONGEST_TEXT = 32_000;

    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|[\\s\\p{Z}]*+[=+\\-@\uFF1D\uFF0B\uFF0D\uFF20]");

    private final Writer out;

    CsvWriter(Writer out) {
        this.out = out;
    }

    void row(List<? extends @Nullable Object> cells) {
        StringJoiner line = new StringJoiner(",", "", "\r\n");
        cells.forEach(cell -> line.add(cell(cell)));
        try {
            out.write(line.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String cell(@Nullable Object value) {
        return switch (value) {
            case null -> "";
            case Double number ->
                BigDecimal.valueOf(number)
                        .setScale(4, RoundingMode.HALF_EVEN)
                        .stripTrailingZeros()
                        .toPlainString();
            case Number whole -> whole.toString();
            default -> {
                String text = Format.shortened(value.toString(), LONGEST_TEXT).replace('\0', '\uFFFD');
                yield "\"" + (FORMULA.matcher(text).lookingAt() ? "'" : "") + text.replace("\"", "\"\"") + "\"";
            }
        };
    }
}
