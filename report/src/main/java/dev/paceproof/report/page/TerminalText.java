package dev.paceproof.report.page;

import java.util.Locale;
import java.util.regex.Pattern;

/** Keeps text from an engine or a user from moving the cursor, changing colours or reordering a line. */
public final class TerminalText {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069&&[^\\n]]");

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
}
