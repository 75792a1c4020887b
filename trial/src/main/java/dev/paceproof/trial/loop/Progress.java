package dev.paceproof.trial.loop;

/** Hears how a trial goes. */
public interface Progress {
    /** What is happening now; the next call replaces it. */
    void doing(String activity);

    /** Something worth a line of its own. */
    void note(String line);
}
