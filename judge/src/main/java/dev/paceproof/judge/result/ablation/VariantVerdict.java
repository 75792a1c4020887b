package dev.paceproof.judge.result.ablation;

/** A comparison's verdicts, and one more. The order is that of a ranking. */
public enum VariantVerdict {
    FASTER,
    EQUIVALENT,
    /** It had pairs and they did not decide, or the run ended before it was launched or checked. */
    INCONCLUSIVE,
    /** Correct, and timed in one launch, which proves nothing of its speed. */
    SCREENED,
    SLOWER,
    OVER_BUDGET,
    INCORRECT,
    INVALID
}
