package dev.paceproof.campaign.gates;

import java.util.Locale;

/**
 * Source text without its comments, blank lines and spare spaces. What is a comment depends on the file's name; in a
 * file of an unknown language, nothing is. Where the reading is in doubt, text is kept: a missed copy costs a seat in
 * a round, and a false one rejects an honest patch.
 */
final class StrippedSource {
    private enum Language {
        C,
        PYTHON,
        SHELL,
        UNKNOWN
    }

    private final String text;
    private final Language language;
    private final StringBuilder out = new StringBuilder();
    private final StringBuilder line = new StringBuilder();
    private int at;
    private boolean indenting;

    private StrippedSource(String text, Language language) {
        this.text = text;
        this.language = language;
    }

    static String of(String path, String content) {
        String name = path.substring(path.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
        Language language = name.matches(
                        ".*\\.(c|h|cc|hh|cpp|hpp|cxx|hxx|inc|inl|cu|cuh|hip|cl|metal|comp|glsl|m|mm|java|kt|rs|go|js|ts|swift|proto)")
                ? Language.C
                : name.matches(".*\\.(py|pyi|pyx)")
                        ? Language.PYTHON
                        : name.matches(".*\\.(sh|bash|cmake|mk|ya?ml|toml)|(gnu)?makefile|cmakelists\\.txt|dockerfile")
                                ? Language.SHELL
                                : Language.UNKNOWN;
        return new StrippedSource(content.replace("\r\n", "\n"), language).strip();
    }

    private String strip() {
        while (at < text.length()) {
            char c = text.charAt(at);
            if (c == '\n') {
                endLine();
                at++;
            } else if (startsLineComment(c)) {
                at = endOf("\n", at, 0);
            } else if (language == Language.C && text.startsWith("/*", at)) {
                at = endOf("*/", at + 2, 2);
                space(' ');
            } else if (c == ' ' || c == '\t') {
                space(c);
                at++;
            } else {
                int end = language == Language.UNKNOWN ? at + 1 : endOfLiteral(c);
                line.append(text, at, end);
                at = end;
            }
        }
        endLine();
        return out.toString();
    }

    private boolean startsLineComment(char c) {
        return switch (language) {
            case C -> text.startsWith("//", at);
            case PYTHON -> c == '#';
            case SHELL -> c == '#' && (at == 0 ? !text.startsWith("#!") : Character.isWhitespace(text.charAt(at - 1)));
            case UNKNOWN -> false;
        };
    }

    /** Indentation has meaning everywhere but in C and its kin. */
    private void space(char c) {
        indenting = line.isEmpty() || (indenting && Character.isWhitespace(line.charAt(line.length() - 1)));
        if (language == Language.UNKNOWN || (indenting && language != Language.C)) {
            line.append(c);
        } else if (!line.isEmpty() && line.charAt(line.length() - 1) != ' ') {
            line.append(' ');
        }
    }

    private void endLine() {
        String code = line.toString().stripTrailing();
        out.append(code).append(code.isEmpty() ? "" : "\n");
        line.setLength(0);
    }

    private int endOf(String closing, int from, int past) {
        int found = text.indexOf(closing, from);
        return found < 0 ? text.length() : found + past;
    }

    /** One character on, where no literal starts here. An apostrophe that is not closed on its line starts none. */
    private int endOfLiteral(char c) {
        if (language == Language.C && text.startsWith("R\"", at)) {
            int open = text.substring(at, Math.min(text.length(), at + 19)).indexOf('(');
            if (open > 0) {
                return endOf(")" + text.substring(at + 2, at + open) + "\"", at + open, open);
            }
        }
        if (c == '\\') {
            return Math.min(text.length(), at + 2);
        }
        if (c != '"' && c != '\'' && (c != '`' || language != Language.C)) {
            return at + 1;
        }
        String triple = String.valueOf(c).repeat(3);
        String quote = text.startsWith(triple, at) ? triple : String.valueOf(c);
        boolean oneLine = quote.length() == 1 && c != '`';
        int i = at + quote.length();
        while (i < text.length() && !text.startsWith(quote, i) && !(oneLine && text.charAt(i) == '\n')) {
            i += text.charAt(i) == '\\' ? 2 : 1;
        }
        return text.startsWith(quote, i)
                ? i + quote.length()
                : c == '\'' && oneLine ? at + 1 : Math.min(i, text.length());
    }
}
