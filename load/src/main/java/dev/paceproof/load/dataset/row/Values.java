package dev.paceproof.load.dataset.row;

import dev.paceproof.load.dataset.table.BadRow;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the numbers of a row, which a table or a script may have written as text. */
final class Values {
    static final int MAX_TOKENS = 4_000_000;

    private static final Pattern WHOLE = Pattern.compile("\\+?(\\d{1,9})(?:[.,]00?)?");
    private static final Pattern RANGE = Pattern.compile("(-?\\d+(?:\\.\\d+)?)?\\.\\.(-?\\d+(?:\\.\\d+)?)?");
    private static final Pattern EXPONENT = Pattern.compile("\\d(?:[.,]\\d+)?[eE]\\+?\\d{1,2}");
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}(?:[,.'_ \u00a0\u202f\u2019]\\d{3}){1,2}");
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?\\d+(?:\\.\\d+|,\\d{1,2}|,\\d{4,})?(?:[eE][+-]?\\d{1,2})?");

    private static final int CHARS_PER_TOKEN = 4;

    private Values() {}

    /** About how many tokens a recorded answer had. */
    static int tokensOf(String answer) {
        return Math.max(1, answer.length() / CHARS_PER_TOKEN);
    }

    static boolean isNumber(JsonNode value) {
        return value.isNumber()
                || (value.isString()
                        && DECIMAL.matcher(value.asString().strip()).matches());
    }

    /** A number of units of {@code unitMs} each. */
    static double delayMs(String key, JsonNode value, double unitMs) {
        double ms = isNumber(value) ? timestampMs(key, value, unitMs) : -1;
        if (!(ms >= 0 && ms <= TimeUnit.DAYS.toMillis(1))) {
            throw new BadRow("\"%s\" is %s. Write the pause as a number of milliseconds, of at most a day."
                    .formatted(key, BadRow.shown(value)));
        }
        return ms;
    }

    /** Whether a value is the one wanted, or a number in a range such as {@code 1..} or {@code 0.1..0.9}. */
    static boolean matches(JsonNode value, String wanted) {
        Matcher range = RANGE.matcher(wanted);
        if (!range.matches()) {
            return value.asString("").strip().equalsIgnoreCase(wanted);
        }
        double number = isNumber(value) ? timestampMs("", value, 1) : Double.NaN;
        return number >= (range.group(1) == null ? Double.NEGATIVE_INFINITY : Double.parseDouble(range.group(1)))
                && number <= (range.group(2) == null ? Double.POSITIVE_INFINITY : Double.parseDouble(range.group(2)));
    }

    /** A count is whole, so 1,024 and 1.024 can only mean 1024. */
    static int tokens(String key, JsonNode value) {
        double count = value.isNumber()
                ? value.asDouble()
                : value.isString() ? whole(value.asString().strip()) : -1;
        if (!(count >= 0 && count <= MAX_TOKENS) || count != Math.rint(count)) {
            throw new BadRow("\"%s\" is %s. Write a whole number of tokens, at most %d."
                    .formatted(key, BadRow.shown(value), MAX_TOKENS));
        }
        return (int) count;
    }

    private static double whole(String text) {
        Matcher whole = WHOLE.matcher(text);
        if (whole.matches()) {
            return Integer.parseInt(whole.group(1));
        }
        if (EXPONENT.matcher(text).matches()) {
            return Double.parseDouble(text.replace(',', '.'));
        }
        return GROUPED.matcher(text).matches() ? Integer.parseInt(text.replaceAll("\\D", "")) : -1;
    }

    /** A number of units of {@code unitMs} each, or an ISO date and time. */
    static double timestampMs(String key, JsonNode value, double unitMs) {
        if (value.isNumber() && Double.isFinite(value.doubleValue())) {
            return value.doubleValue() * unitMs;
        }
        String text = value.isString() ? value.asString().strip() : "";
        if (DECIMAL.matcher(text).matches()) {
            return Double.parseDouble(text.replace(',', '.')) * unitMs;
        }
        try {
            var time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                    text.replaceFirst(" ", "T"), OffsetDateTime::from, LocalDateTime::from);
            Instant at = time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : Instant.from(time);
            return at.getEpochSecond() * 1000.0 + at.getNano() / 1e6;
        } catch (DateTimeParseException _) {
            throw new BadRow(
                    "\"%s\" is %s. Write a plain number, such as 1500.5, or a time such as 2026-01-31 09:30:00."
                            .formatted(key, BadRow.shown(value)));
        }
    }

    static long[] blockIds(String key, JsonNode value) {
        if (value.isArray() && value.valueStream().allMatch(JsonNode::isIntegralNumber)) {
            return value.valueStream()
                    .mapToLong(id -> id.numberValue().longValue())
                    .toArray();
        }
        try {
            Stream<String> ids = value.isArray()
                    ? value.valueStream().map(id -> id.isString() ? id.asString() : id.toString())
                    : Pattern.compile("[\\[\\],;\\s]+").splitAsStream(value.isString() ? value.asString() : "?");
            return ids.filter(id -> !id.isEmpty())
                    .mapToLong(id -> new BigDecimal(id).longValue())
                    .toArray();
        } catch (NumberFormatException _) {
            throw new BadRow("\"%s\" is %s. Write a list of whole numbers.".formatted(key, BadRow.shown(value)));
        }
    }
}
