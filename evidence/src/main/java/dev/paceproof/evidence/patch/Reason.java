package dev.paceproof.evidence.patch;

/** The coded reason of a submission that was not scored. The lower-case name is its code. */
public enum Reason {
    NOT_UPLOADED,
    TOO_LARGE,
    HASH_MISMATCH,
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
    HIDDEN_CODE,
    SURFACE_CHANGED,
    DUPLICATE,
    BANNED,
    BUILD_FAILED,
    BUILD_LIMIT,
    /** It ran, and failed a gate. */
    INCORRECT,
    /** Its rounds were void, or could not judge it, too often. */
    ROUNDS_VOID,
    /** Paceproof or its host failed too often. */
    INFRASTRUCTURE
}
