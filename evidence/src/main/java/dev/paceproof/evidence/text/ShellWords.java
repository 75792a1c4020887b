package dev.paceproof.evidence.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Splits a command line into words as a shell would, and back. Nothing is expanded but a leading {@code ~/}. */
public final class ShellWords {
    private static final Pattern SAFE = Pattern.compile("[\\w@%+=:,./{}-]+");

    private ShellWords() {}

    /**
     * Splits on unquoted white space.
     *
     * @throws IllegalArgumentException for an open quote, or syntax that only a shell could act on
     */
    public static List<String> split(String line) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean inWord = false;
        char quote = 0;
        int at = 0;
        while (at < line.length()) {
            char c = line.charAt(at++);
            if (c == '\\'
                    && at < line.length()
                    && quote != '\''
                    && (quote == 0 || "\"\\$`\n".indexOf(line.charAt(at)) >= 0)) {
                char escaped = line.charAt(at++);
                // YAML folds the line break after a backslash into a space.
                if (escaped != '\n' && (inWord || escaped != ' ')) {
                    word.append(escaped);
                    inWord = true;
                }
            } else if (quote != 0) {
                if (c == quote) {
                    quote = 0;
                } else {
                    word.append(c);
                }
            } else if (c == '\'' || c == '"') {
                quote = c;
                inWord = true;
            } else if (Character.isWhitespace(c)) {
                if (inWord) {
                    words.add(word.toString());
                    word.setLength(0);
                }
                inWord = false;
            } else if (!inWord && "|&<>;$`".indexOf(c) >= 0) {
                throw new IllegalArgumentException(
                        "uses " + c + ", which needs a shell. Quote it, or write the command as sh -c '…'.");
            } else {
                word.append(!inWord && line.startsWith("~/", at - 1) ? System.getProperty("user.home") : c);
                inWord = true;
            }
        }
        if (quote != 0) {
            throw new IllegalArgumentException("has a " + quote + " that is never closed.");
        }
        if (inWord) {
            words.add(word.toString());
        }
        return words;
    }

    public static String join(List<String> words) {
        return words.stream().map(ShellWords::quote).collect(joining(" "));
    }

    public static String quote(String word) {
        return SAFE.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
