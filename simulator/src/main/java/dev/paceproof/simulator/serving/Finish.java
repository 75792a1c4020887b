package dev.paceproof.simulator.serving;

/** Why an answer ended. */
public enum Finish {
    LENGTH,
    END_TOKEN,
    STOP_STRING
}
