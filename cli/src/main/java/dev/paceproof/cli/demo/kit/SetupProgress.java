package dev.paceproof.cli.demo.kit;

/** Hears how the set-up goes. Nothing is reported for a step that is already done. */
public interface SetupProgress {
    void step(String description);

    void bytes(String what, long done, long total);
}
