package dev.paceproof.evidence.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Markdown fence that a model puts around code or JSON. */
public final class CodeFence {
    private static final Pattern FENCED = Pattern.compile("(?s)```[\\w+-]*[ \\t]*\\R?(.*?)(?:```|\\z)");

    private CodeFence() {}

    /** The first fenced block, closed or not; without one, the whole answer. */
    public static String removed(String answer) {
        Matcher block = FENCED.matcher(answer);
        return block.find() ? block.group(1) : answer;
    }
}
