package dev.paceproof.judge.gates;

import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.AnswerPair;
import java.util.Optional;

/**
 * The margins that a policy and a baseline leave an honest candidate, at the first token where two answers part.
 *
 * @param nearTie rounding seldom moves a token by more
 * @param large rounding never does; under {@code lossy}, nor does quantization
 */
record MarginTolerance(double nearTie, double large) {

    static MarginTolerance of(TrialEvidence evidence) {
        Policy policy = evidence.spec().policy();
        double penalty = evidence.traits(Side.BASELINE)
                .map(Traits::repeatPenaltyAllowance)
                .orElse(0.0);
        return new MarginTolerance(0.5 + 5 * policy.lossyBudget() + penalty, largeMargin(policy) + penalty);
    }

    static double largeMargin(Policy policy) {
        return policy.fidelity() == Policy.Fidelity.LOSSY ? 6 : 2;
    }

    /** The margin, in words, where it is large. */
    Optional<String> exceededBy(AnswerPair pair) {
        return PartingMargin.of(pair)
                .filter(margin -> margin.value() > large)
                .map(margin -> "diverges from the baseline's at a token whose log-probability is lower by "
                        + (margin.listed() ? "" : "at least ") + Format.number(margin.value())
                        + ", which is too much for rounding");
    }

    boolean explains(AnswerPair pair) {
        return PartingMargin.of(pair)
                .filter(margin -> margin.listed() && margin.value() <= large)
                .isPresent();
    }
}
