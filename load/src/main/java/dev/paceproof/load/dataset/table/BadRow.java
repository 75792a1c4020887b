package dev.paceproof.load.dataset.table;

/** What is wrong with a row and how to mend it. Whoever knows the file and the line adds them. */
public final class BadRow extends RuntimeException {
    public BadRow(String message) {
        super(message);
    }

    /** A value short enough to quote in a message. */
    public static String shown(Object value) {
        String text = value.toString();
        return text.length() <= 60 ? text : text.substring(0, 60) + "...";
    }
}
