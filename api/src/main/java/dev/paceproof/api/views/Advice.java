package dev.paceproof.api.views;

import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.text.ShellWords;
import java.util.EnumSet;

/** What a submitter should do about each ending, on a page and in the terminal alike. */
public final class Advice {
    private Advice() {}

    public static String logCommand(String submissionId, String serverUrl) {
        return "paceproof campaign log " + submissionId + " --server " + ShellWords.quote(serverUrl);
    }

    /** Whether the private log may say more than the public sentence does. */
    public static boolean hasLog(Reason reason) {
        return !EnumSet.of(
                        Reason.NOT_UPLOADED,
                        Reason.TOO_LARGE,
                        Reason.HASH_MISMATCH,
                        Reason.EMPTY_PATCH,
                        Reason.UNREADABLE_PATCH,
                        Reason.DUPLICATE,
                        Reason.BANNED,
                        Reason.ROUNDS_VOID,
                        Reason.INFRASTRUCTURE)
                .contains(reason);
    }

    public static String next(Reason reason) {
        return switch (reason) {
            case BUILD_FAILED, BUILD_LIMIT ->
                "The build's output is in the private log. Fix the patch, rehearse it at home, and submit it again.";
            case SURFACE_CHANGED ->
                "The private log shows how the public API changed. Undo that part, run the preflight, and submit again.";
            case INCORRECT ->
                "Fix what the gate found, rehearse the patch at home, and submit it again. The engine's output is in the private log.";
            case NOT_UPLOADED, HASH_MISMATCH -> "Submit the patch again.";
            case DUPLICATE -> "Only the first copy of a change counts. Submit a different one.";
            case BANNED -> "Ask the campaign's operator.";
            case ROUNDS_VOID, INFRASTRUCTURE -> "This is not held against you. Submit the patch again later.";
            case TOO_LARGE,
                    EMPTY_PATCH,
                    UNREADABLE_PATCH,
                    APPLY_FAILED,
                    UNSAFE_PATH,
                    PATH_DENIED,
                    PATH_NOT_ALLOWED,
                    SYMLINK,
                    SUBMODULE,
                    BINARY,
                    MODE_CHANGE,
                    HIDDEN_CODE ->
                "The preflight finds this at home, and names the file. Fix the patch until that passes, and submit it again.";
        };
    }
}
