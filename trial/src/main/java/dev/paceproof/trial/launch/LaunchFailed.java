package dev.paceproof.trial.launch;

import dev.paceproof.evidence.trial.Failure;
import org.jspecify.annotations.Nullable;

/** Ends a launch's phases. The message completes a sentence that starts with the side's name. */
final class LaunchFailed extends Exception {
    final Failure.Kind kind;
    final @Nullable String prompt;

    LaunchFailed(Failure.Kind kind, String message, @Nullable String prompt) {
        super(message);
        this.kind = kind;
        this.prompt = prompt;
    }
}
