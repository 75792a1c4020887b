package dev.paceproof.report.rows;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.TerminalText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows for a spreadsheet. Text is always quoted, and can never start a formula. What was not measured is empty. */
public final class CsvWriter {
    /** Excel's cells hold 32,767 characters, and a longer one spills into the rows below. */
    private static final int LONGEST_TEXT = 32_000;

    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|[\\s\\p{Z}]*+[=+\\-@\uFF1D\uFF0B\uFF0D\uFF20]");

    /** A CSV file is often printed, where these would act on the terminal. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t\\r\\n]]");

    private final Writer out;

    public CsvWriter(Writer out) {
        this.out = out;
    }

    public void row(List<? extends @Nullable Object> cells) {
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
                        .setScale(Math.abs(number) < 0.01 ? 8 : 4, RoundingMode.HALF_EVEN)
                        .stripTrailingZeros()
                        .toPlainString();
            case Number whole -> whole.toString();
            default -> {
                String text = Format.shortened(value.toString(), LONGEST_TEXT);
                text = CONTROL.matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement(
                                found.group().equals("\0") ? "\uFFFD" : TerminalText.safe(found.group())));
                yield "\"" + (FORMULA.matcher(text).lookingAt() ? "'" : "") + text.replace("\"", "\"\"") + "\"";
            }
        };
    }
}
