package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.json.FreeText;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one suite's gate saw. The total is the suite's, whatever was run.
 *
 * @param details why each task failed or did not run
 * @param baseline null when there is none
 */
public record SuiteFigures(
        int passed,
        int total,
        List<String> failedIds,
        List<String> notRunIds,
        Map<String, Tally> categories,
        @FreeText Map<String, String> details,
        @Nullable Integer exactMatches,
        @Nullable Parity baseline) {

    public record Tally(int passed, int total, @Nullable Integer baselinePassed) {}

    /**
     * The same tasks on the baseline.
     *
     * @param lostIds those that only the baseline passes
     * @param gainedIds those that only the candidate passes
     * @param chance of so many losses or more between equals: McNemar's exact test, one-sided
     */
    public record Parity(
            int passed, List<String> failedIds, List<String> lostIds, List<String> gainedIds, double chance) {}
}
