package dev.paceproof.api.views;

/** A void round scores nobody, and its entries are queued again. */
public enum RoundState {
    RUNNING,
    SCORED,
    VOID
}
