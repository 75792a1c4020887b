package dev.paceproof.api.fleet;

/** A kind of work that has its own queue, and that a worker may serve or not. */
public enum Role {
    BUILDS,
    TRIALS
}
