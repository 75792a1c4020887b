package dev.paceproof.evidence.input;

import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;

/** Something that this host ran out of. It is the fault of no input and no engine, and may well pass. */
public enum Shortage {
    DISK("No space left on device|Dis[ck] quota exceeded", "Free some disk space."),
    OPEN_FILES("Too many open files", "Raise the limit on open files (ulimit -n), or lower the concurrency."),
    PROCESSES("Resource temporarily unavailable", "Raise the limit on processes (ulimit -u), or end some."),
    MEMORY(
            "Cannot allocate memory|No buffer space available",
            "Free some memory, or give Paceproof more: JDK_JAVA_OPTIONS=-Xmx8g.");

    private static final int MAX_CAUSES = 20;

    private final Pattern systemMessage;
    private final String remedy;

    Shortage(String systemMessage, String remedy) {
        this.systemMessage = Pattern.compile(systemMessage);
        this.remedy = remedy;
    }

    /**
     * Java gives the system's message and not its error number. An engine can send the same words, so this may choose
     * advice or an exit status, but must not decide blame for an exception that can hold an engine's text.
     */
    public static Optional<Shortage> behind(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            for (Shortage shortage : values()) {
                if (shortage.shownBy(cause)) {
                    return Optional.of(shortage);
                }
            }
        }
        return Optional.empty();
    }

    private boolean shownBy(Throwable cause) {
        return cause instanceof OutOfMemoryError
                ? this == MEMORY
                : cause instanceof IOException
                        && systemMessage
                                .matcher(String.valueOf(cause.getMessage()))
                                .find();
    }

    public String remedy() {
        return remedy;
    }
}
