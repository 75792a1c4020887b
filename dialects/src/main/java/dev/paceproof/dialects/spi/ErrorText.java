package dev.paceproof.dialects.spi;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Turns what a server says about a failure into one short line, the same for the same failure. */
public final class ErrorText {
    public static final int MAX_CHARS = 300;

    private static final Pattern BLANKS = Pattern.compile("[\\s\\p{Cc}\\p{Cf}\\p{Cs}\\p{Z}]+");
    private static final Pattern IDENTIFIER =
            Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\p{XDigit}{16,}");

    private ErrorText() {}

    /** The message inside a body, whether or not that is JSON. */
    public static String inBody(String body) {
        JsonNode root = new Reply(0, body).json();
        return root.isObject() ? of(root) : body;
    }

    public static String of(JsonNode root) {
        return Stream.of(
                        root.path("error").path("message"),
                        root.path("error"),
                        root.path("message"),
                        root.path("detail"))
                .map(node -> node.stringValueOpt().orElse(""))
                .filter(message -> !message.isBlank())
                .findFirst()
                .orElseGet(root::toString);
    }

    /** Mask secrets first: this may cut one in two. */
    public static String tidy(String message) {
        String start = message.substring(0, Math.min(message.length(), 8 * MAX_CHARS));
        String line = BLANKS.matcher(IDENTIFIER.matcher(start).replaceAll("<id>"))
                .replaceAll(" ")
                .strip();
        return line.codePointCount(0, line.length()) <= MAX_CHARS
                ? line
                : line.substring(0, line.offsetByCodePoints(0, MAX_CHARS - 1)) + "…";
    }
}
