package dev.paceproof.spec.suite;

import java.util.regex.Pattern;

/** Matches a user's pattern on an engine's text, and gives up where backtracking would never end. */
final class BoundedMatch implements CharSequence {
    private static final long MOST_READS = 500_000_000;

    static final class TooSlowException extends RuntimeException {}

    private final String text;
    private long reads;

    private BoundedMatch(String text) {
        this.text = text;
    }

    static boolean finds(String pattern, String text) {
        return Pattern.compile(pattern).matcher(new BoundedMatch(text)).find();
    }

    @Override
    public char charAt(int index) {
        if (++reads > MOST_READS) {
            throw new TooSlowException();
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
