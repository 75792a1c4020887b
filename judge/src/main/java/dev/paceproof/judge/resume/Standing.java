package dev.paceproof.judge.resume;

import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.judge.result.SearchResult;
import dev.paceproof.judge.result.ablation.VariantSummary;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Verdict;
import java.util.Collection;
import java.util.OptionalInt;

/** What more launches could do for a finished run. */
public sealed interface Standing {
    /** Nothing. */
    record Decided() implements Standing {}

    /** Replace those that made it invalid. */
    record Invalid() implements Standing {}

    /** Prove what one launch of each side has suggested. */
    record Screened() implements Standing {}

    /** Decide what its budget left open, in about that many more pairs where that can be told. */
    record Undecided(OptionalInt morePairs) implements Standing {}

    /** That of a comparison or a qualification. */
    static Standing of(Verdict verdict, OptionalInt morePairs) {
        return switch (verdict) {
            case INVALID -> new Invalid();
            case SCREENED -> new Screened();
            case INCONCLUSIVE -> new Undecided(morePairs);
            default -> new Decided();
        };
    }

    /** That of an ablation. One with no winner is undecided if its time ran out, or a finalist's pairs did. */
    static Standing of(AblationResult.Outcome outcome, Collection<VariantSummary> variants, boolean outOfTime) {
        boolean open =
                outOfTime || variants.stream().anyMatch(variant -> variant.verdict() == VariantVerdict.INCONCLUSIVE);
        return switch (outcome) {
            case INVALID -> new Invalid();
            case SCREENED -> outOfTime ? new Undecided(OptionalInt.empty()) : new Screened();
            case NO_WINNER -> open ? new Undecided(OptionalInt.empty()) : new Decided();
            case WINNER, UNFINISHED -> new Decided();
        };
    }

    /** A round's outcome has been acted on, so it is decided whatever it is. */
    static Standing of(RunResult result) {
        return switch (result) {
            case CompareResult own ->
                of(
                        own.verdict(),
                        own.morePairsNeeded() == null ? OptionalInt.empty() : OptionalInt.of(own.morePairsNeeded()));
            case QualificationResult own -> of(own.verdict(), OptionalInt.empty());
            case AblationResult own ->
                of(own.outcome(), own.variants().values(), own.reasonCodes().contains(Code.TIME_BUDGET_ENDED));
            case RoundResult _, CheckResult _, BenchResult _, SearchResult _ -> new Decided();
        };
    }
}
