package dev.paceproof.judge.resume;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Continuation;
import java.util.ArrayList;
import java.util.List;

/** Says in words how a run was continued, so that no report shows it as one that ran straight through. */
public final class ContinuationNotes {
    private ContinuationNotes() {}

    /** A sentence for the continuation, and one for each launch that it set aside. */
    public static List<String> of(Continuation continuation) {
        List<String> changes = changes(continuation.before(), continuation.after());
        List<String> notes = new ArrayList<>();
        notes.add("The run was " + continuation.afterOutcome().replace("no_winner", "without a winner") + " after "
                + Format.counted(continuation.afterLaunches(), "launch") + ", and was continued"
                + (changes.isEmpty() ? "" : " " + String.join(", and ", changes)) + ".");
        continuation
                .setAside()
                .forEach(each -> notes.add("The launch of " + Format.quoted(each.side()) + " in block " + each.block()
                        + ", attempt " + each.attempt() + ", was set aside. " + each.reason()));
        return notes;
    }

    private static List<String> changes(Continuation.Budget before, Continuation.Budget after) {
        List<String> changes = new ArrayList<>();
        if (before.quick() != after.quick()) {
            changes.add("from a first look to a trial of up to " + after.maxPairs() + " pairs");
        } else if (before.maxPairs() != after.maxPairs()) {
            changes.add("with up to " + after.maxPairs() + " pairs in place of " + before.maxPairs());
        }
        if (after.maxTimeMs() != null && !after.maxTimeMs().equals(before.maxTimeMs())) {
            changes.add("with " + Format.duration(after.maxTimeMs()) + " in all"
                    + (before.maxTimeMs() == null ? "" : " in place of " + Format.duration(before.maxTimeMs())));
        }
        if (after.finalists() != null && !after.finalists().equals(before.finalists())) {
            changes.add("with " + Format.counted(after.finalists(), "finalist"));
        }
        return changes;
    }
}
