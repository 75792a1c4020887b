package dev.paceproof.trial.loop;

import dev.paceproof.evidence.trial.TrialEvidence;
import java.util.function.Supplier;

/** Hears how a trial goes. */
public interface Progress {
    /** What is happening now; the next call replaces it. */
    void doing(String activity);

    /** The same, for words that change while it happens. They may be asked for at any time, from any thread. */
    default void doing(Supplier<String> activity) {
        doing(activity.get());
    }

    /** Something worth a line of its own. */
    void note(String line);

    /** The evidence so far: before the first block that is to run, and after each that closes. */
    default void reached(TrialEvidence evidence) {}
}
