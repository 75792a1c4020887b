package dev.paceproof.judge.result;

import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bisection's result. A version is named by its label, or its commit's full hash.
 *
 * @param finding how the bad end differs from the good one; null unless it was shown to
 * @param suspects the culprit, or where versions had to be skipped, all that it could be
 * @param tried the versions that were built or launched, in order
 * @param otherSteps where the rest of a slowdown lies
 * @param confirmation the first bad version against the last good one
 */
public record BisectResult(
        int format,
        String kind,
        @FreeText String runDir,
        String name,
        Outcome outcome,
        @Nullable String culprit,
        @Nullable String lastGood,
        @Nullable Regression finding,
        List<String> suspects,
        @FreeText String summary,
        @FreeText List<String> reasons,
        List<Code> reasonCodes,
        @Nullable List<Untested> untested,
        @FreeText List<String> warnings,
        boolean simulated,
        boolean finished,
        int launches,
        int versions,
        List<Version> tried,
        List<Stretch> otherSteps,
        @FreeText @Nullable String bugReport,
        @Nullable CompareResult ends,
        @Nullable CompareResult confirmation,
        TimeSpent time,
        long seed,
        int judgeVersion)
        implements SearchResult {
    public enum Outcome {
        CULPRIT,
        SEVERAL_SUSPECTS,
        ENDS_ALIKE,
        INCONCLUSIVE,
        INVALID,
        UNFINISHED
    }

    public enum Regression {
        SLOWER,
        INCORRECT
    }

    /**
     * A version that was tried.
     *
     * @param level 0 is like the good end, and 1 like the bad one
     * @param skipped why it was
     */
    public record Version(
            int index,
            String label,
            @FreeText String title,
            @Nullable Double level,
            int launches,
            @FreeText @Nullable String skipped) {}

    /** Two versions, with the rough share of the difference between the ends that lies between them. */
    public record Stretch(String good, String bad, double share) {}

    @Override
    public int exitStatus() {
        return switch (outcome) {
            case CULPRIT -> 0;
            case SEVERAL_SUSPECTS, ENDS_ALIKE -> 1;
            case INCONCLUSIVE, UNFINISHED -> Verdict.INCONCLUSIVE.exitStatus();
            case INVALID -> Verdict.INVALID.exitStatus();
        };
    }

    @Override
    public String brief() {
        return Brief.of(
                culprit == null ? Json.word(outcome) : "culprit " + Format.shortened(culprit, 40), null, simulated);
    }

    @Override
    public Enum<?> conclusion() {
        return outcome;
    }
}
