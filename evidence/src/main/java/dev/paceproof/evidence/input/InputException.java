package dev.paceproof.evidence.input;

/**
 * A wrong call or a bad file. The message names the file, line or flag and says how to mend it; the command line
 * prints it alone and exits 2.
 */
public final class InputException extends RuntimeException {
    public InputException(String message) {
        super(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
    }
}
