package dev.paceproof.evidence.trial;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A launch that made a run invalid, and that counts no longer. Its files stay sealed where they are.
 *
 * <p>Its whole attempt is read as one that a stop cut short, so the block is repeated, and the failures and the checks of
 * the other launches in it still count. Of the launch itself, only what the cause has spoilt is left out.
 *
 * @param reason a sentence
 */
public record SetAside(int block, int attempt, String side, Cause cause, String reason) {
    public enum Cause {
        BASELINE_FAILED,
        /** Another side did not start in a block in which the baseline did not either. */
        NEITHER_STARTED,
        GPU_VANISHED,
        CLIENT_SATURATED,
        FILES_CHANGED
    }

    /** The attempts as the judge sees them after one continuation, which has set these launches aside. */
    static List<Attempt> apply(List<SetAside> all, List<Attempt> attempts) {
        Predicate<Attempt> stands = attempt -> attempt.closed() && all.stream().noneMatch(each -> each.isIn(attempt));
        Set<Integer> closed =
                attempts.stream().filter(stands).map(Attempt::block).collect(Collectors.toSet());
        return attempts.stream()
                .map(attempt -> stands.test(attempt) ? attempt : cutShort(all, attempt, closed))
                .toList();
    }

    private boolean isIn(Attempt other) {
        return other.block() == block && other.number() == attempt;
    }

    private static Attempt cutShort(List<SetAside> all, Attempt attempt, Set<Integer> closedBlocks) {
        List<Launch> launches = new ArrayList<>();
        for (Launch launch : attempt.launches()) {
            // A block's repeat has other prompts under the same numbers, so the scores of its earlier answers must go.
            Launch kept =
                    launch.withScores(score -> score.block() < attempt.block() && closedBlocks.contains(score.block()));
            for (SetAside each : all) {
                if (each.isIn(attempt) && each.side.equals(launch.side())) {
                    kept = each.without(kept);
                }
            }
            launches.add(kept);
        }
        // A side's failed starts that led up to its fault had the same cause, and count only as launches.
        List<Launch> flakes = attempt.flakes().stream()
                .filter(flake ->
                        all.stream().noneMatch(each -> each.block == attempt.block() && each.side.equals(flake.side())))
                .toList();
        return new Attempt(
                attempt.block(),
                attempt.number(),
                null,
                List.copyOf(launches),
                flakes,
                attempt.unrecordedStarts() + attempt.flakes().size() - flakes.size());
    }

    private Launch without(Launch launch) {
        return switch (cause) {
            case BASELINE_FAILED, NEITHER_STARTED -> new Launch(launch.record().keeping(_ -> false, null), Map.of());
            case GPU_VANISHED, CLIENT_SATURATED, FILES_CHANGED -> launch.untimed();
        };
    }
}
