package dev.paceproof.evidence.trial;

/** What a block's launches are for. */
public enum Purpose {
    PAIR,
    /** The baseline alone scores what the other launches have left. */
    SCORING,
    /** One server answers every check. Nothing is timed, and its answers may become a reference. */
    CHECK,
    /** One side alone takes the load and every check. Its time ranks it, and proves nothing. */
    SCREEN,
    /** A start from a given state, up to the first answer. */
    STARTUP,
    /** The shipped build's own checks. */
    SMOKE,
    /** The shipped build starts again, after the smoke test has unloaded it. */
    RELOAD,
    /** Fresh pairs, on which a challenger must win again before it leads. */
    CONFIRM
}
