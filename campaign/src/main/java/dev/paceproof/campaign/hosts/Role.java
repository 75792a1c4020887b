package dev.paceproof.campaign.hosts;

/** A kind of work that has its own queue, and that a worker may serve or not. */
public enum Role {
    BUILDS,
    TRIALS
}
