package dev.paceproof.load.dataset;

/** What is wrong with a row and how to mend it. Whoever knows the file and the line adds them. */
final class BadRow extends RuntimeException {
    BadRow(String message) {
        super(message);
    }

    /** A value short enough to quote in a message. */
    static String shown(Object value) {
        String text = value.toString();
        return text.length() <= 60 ? text : text.substring(0, 60) + "...";
    }
}
