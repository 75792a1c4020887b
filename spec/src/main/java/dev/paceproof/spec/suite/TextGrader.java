package dev.paceproof.spec.suite;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.suite.Expectation;
import dev.paceproof.evidence.text.CodeFence;
import dev.paceproof.evidence.text.Format;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Grades an answer's text. Each method gives what is wrong, as a phrase, or nothing for a pass. */
public final class TextGrader {
    static final int MOST_CHARS = 20_000;
    private static final int LONGEST_BEGINNING = 300;

    private TextGrader() {}

    public static Optional<String> fault(Expectation expect, String answer) {
        if (answer.length() > MOST_CHARS) {
            return Optional.of("it is longer than the " + MOST_CHARS + " characters that are graded");
        }
        String exact = expect.exact();
        if (exact != null && !answer.strip().equals(exact.strip())) {
            return Optional.of("it is not " + Format.quoted(exact));
        }
        try {
            String pattern = expect.pattern();
            if (pattern != null && !BoundedMatch.finds(pattern, answer)) {
                return Optional.of("it does not match " + Format.shortened(pattern, 200));
            }
            String absent = expect.absent();
            if (absent != null && BoundedMatch.finds(absent, answer)) {
                return Optional.of("it holds " + Format.shortened(absent, 200));
            }
            return jsonFault(expect, answer);
        } catch (BoundedMatch.TooSlowException | StackOverflowError e) {
            return Optional.of("the task's pattern or schema takes too long on it");
        }
    }

    /** An answer that is held to a fixed length goes on past its end, so it passes when any beginning of it does. */
    public static boolean beginsRight(Expectation expect, String answer) {
        return IntStream.rangeClosed(1, Math.min(LONGEST_BEGINNING, answer.length()))
                .anyMatch(end -> fault(expect, answer.substring(0, end)).isEmpty());
    }

    /** In any order of keys, and with 1 equal to 1.0. */
    public static boolean sameJson(JsonNode one, JsonNode other) {
        return one.equals(
                (a, b) -> a.equals(b)
                                || (isDecimal(a)
                                        && isDecimal(b)
                                        && a.decimalValue().compareTo(b.decimalValue()) == 0)
                        ? 0
                        : 1,
                other);
    }

    private static boolean isDecimal(JsonNode node) {
        return node.isNumber() && Double.isFinite(node.numberValue().doubleValue());
    }

    public static Optional<JsonNode> parse(String text) {
        try {
            return Optional.of(Json.MAPPER.readTree(text)).filter(node -> !node.isMissingNode());
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    private static Optional<String> jsonFault(Expectation expect, String answer) {
        JsonNode wanted = expect.json();
        JsonNode schema = expect.schema();
        if (wanted == null && schema == null) {
            return Optional.empty();
        }
        JsonNode given =
                parse(answer).or(() -> parse(CodeFence.removed(answer))).orElse(null);
        if (given == null) {
            return Optional.of("it is not JSON");
        }
        if (wanted != null && !sameJson(wanted, given)) {
            return Optional.of("it is not " + Format.shortened(wanted.toString(), 200));
        }
        return schema == null
                ? Optional.empty()
                : Schemas.violation(schema, given).map(why -> "it breaks the schema: " + Format.shortened(why, 200));
    }
}
