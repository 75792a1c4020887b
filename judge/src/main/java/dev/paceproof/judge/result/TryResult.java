package dev.paceproof.judge.result;

import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.TryPlan;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's result.
 *
 * @param verdict that of its fresh pairs, or {@code screened} for a change that was given up without any
 * @param screenedScore against the best's screens; it proves nothing
 * @param score against its parent, from fresh pairs
 * @param parent the best that it was held to
 * @param best the best after it
 * @param total against the ledger's original; set when it is promoted
 * @param memory what the next attempt can go by
 */
public record TryResult(
        int format,
        String kind,
        @FreeText String runDir,
        String name,
        int attempt,
        String note,
        Verdict verdict,
        boolean promoted,
        @FreeText String summary,
        @FreeText List<String> reasons,
        List<Code> reasonCodes,
        @Nullable List<Untested> untested,
        @FreeText List<String> warnings,
        boolean simulated,
        boolean finished,
        Policy.PrimaryMetric primaryMetric,
        @Nullable Double screenedScore,
        @Nullable Double score,
        @Nullable List<Double> scoreInterval,
        @Nullable Double speedup,
        int launches,
        TryPlan.Best parent,
        TryPlan.Best best,
        @Nullable Total total,
        @Nullable Integer repeatOf,
        boolean drifted,
        TryPlan.@Nullable Memory memory,
        @Nullable CompareResult proof,
        TimeSpent time,
        long seed,
        int judgeVersion)
        implements SearchResult {
    /** It is measured on pairs of its own, and never the product of earlier gains. */
    public record Total(double score, @Nullable List<Double> scoreInterval, double speedup, int pairs) {}

    @Override
    public int exitStatus() {
        return promoted ? 0 : verdict == Verdict.SCREENED ? 1 : Math.max(1, verdict.exitStatus());
    }

    @Override
    public String brief() {
        return promoted
                ? Brief.of("promoted", speedup, simulated)
                : Brief.of(verdict == Verdict.SCREENED ? "not promising" : Json.word(verdict), null, simulated);
    }

    @Override
    public Enum<?> conclusion() {
        return verdict;
    }
}
