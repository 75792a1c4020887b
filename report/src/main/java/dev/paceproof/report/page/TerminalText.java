package dev.paceproof.report.page;

import dev.paceproof.evidence.text.Format;
import java.util.Locale;
import java.util.regex.Pattern;

/** Keeps text from an engine or a user from moving the cursor, changing colours or reordering a line. */
public final class TerminalText {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069&&[^\\n]]");

    private static final int LONGEST_EXCERPT = 12_000;

    private TerminalText() {}

    /** Line breaks stay; every other control character is spelt out. */
    public static String safe(String text) {
        return CONTROL.matcher(text.replace("\r\n", "\n").replace("\t", "    "))
                .replaceAll(control -> String.format(
                        Locale.ROOT, "\\\\u%04x", (int) control.group().charAt(0)));
    }

    public static String oneLine(String text) {
        return safe(text).replace("\n", "\\n");
    }

    /** A prompt can be a megabyte, which would fill a terminal and be refused as a comment. A cut says where the rest is. */
    static String excerpt(String text) {
        return text.length() <= LONGEST_EXCERPT
                ? text
                : Format.shortened(text, LONGEST_EXCERPT) + "\n[The HTML report has all "
                        + Format.count((long) text.length()) + " characters.]";
    }
}
