package dev.paceproof.evidence.spec;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt of a ledger. The spec's one side is the best so far.
 *
 * @param number from 1
 * @param original what the ledger began with; null while that is still the best
 * @param repeatOf an earlier attempt at the very same change; 0 for the original itself
 * @param screenSeed the ledger's own, so that every screen has the prompts of the remembered launches
 * @param failedProofs how many attempts have had fresh pairs against this best, and lost
 */
public record TryPlan(
        int number,
        String note,
        Best parent,
        Side candidate,
        @Nullable Side original,
        @Nullable Integer repeatOf,
        long screenSeed,
        int failedProofs,
        @Nullable Memory memory)
        implements SearchPlan {
    public static final String ORIGINAL = "original";

    /** The best so far, with the attempt that made it so, which is 0 for the original. */
    public record Best(
            int attempt,
            String note,
            String command,
            @Nullable String commit) {}

    /**
     * Earlier screens of the best. The newest is copied into this run as its first block.
     *
     * @param figures the primary metric of each, oldest first
     * @param attemptsSince how many attempts have relied on them since the best was last launched
     * @param doubted whether there is cause to launch the best again before giving a change up
     */
    public record Memory(
            String runDir, int block, int attempt, List<Double> figures, int attemptsSince, boolean doubted) {}

    public TryPlan withoutMemory() {
        return new TryPlan(number, note, parent, candidate, original, repeatOf, screenSeed, failedProofs, null);
    }

    @Override
    public Side side(String label, Map<String, String> levels) {
        return label.equals(ORIGINAL) ? requireNonNull(original) : candidate;
    }

    @Override
    public List<Side> sides() {
        return Stream.concat(Stream.of(candidate), Stream.ofNullable(original)).toList();
    }

    @Override
    public TryPlan withEachSide(UnaryOperator<Side> change) {
        return new TryPlan(
                number,
                note,
                parent,
                change.apply(candidate),
                original == null ? null : change.apply(original),
                repeatOf,
                screenSeed,
                failedProofs,
                memory);
    }
}
