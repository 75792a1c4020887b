package dev.paceproof.judge.gates;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.stats.Bet;
import dev.paceproof.judge.verdict.FidelityFigures;
import dev.paceproof.judge.verdict.Gate;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Holds a server's answers to a saved reference. Nothing can be scored with the baseline gone, so each answer is judged
 * by the one margin that the reference knows: where the two first part.
 */
final class MatchGate {

    private static final int LARGE_MARGINS_THAT_FAIL = 2;

    private MatchGate() {}

    static Gate judge(TrialEvidence evidence, List<AnswerPair> underLoad) {
        Policy policy = evidence.spec().policy();
        MarginTolerance tolerance = MarginTolerance.of(evidence);
        List<AnswerPair> answers = Stream.concat(
                        underLoad.stream(),
                        evidence.spec().checks().suites().stream()
                                .flatMap(suite -> SuiteGate.answers(evidence, suite).stream()))
                .toList();
        if (underLoad.isEmpty()) {
            return Gate.notRun("The server did not get through its load.");
        }
        boolean margins = underLoad.stream().anyMatch(pair -> pair.baseline().choices() != null);
        Predicate<AnswerPair> suspect = pair -> !pair.identical()
                && PartingMargin.of(pair)
                        .map(margin -> margin.value() > tolerance.nearTie())
                        .orElseGet(pair::partsAtFirstToken);
        Bet bet = policy.fidelity() == Policy.Fidelity.LOSSY && !margins
                ? FidelityGate.LOSSY_TEXT
                : FidelityGate.SUSPECTS;
        double peak = bet.peak(answers.stream().map(suspect::test).toList());
        List<AnswerPair> differing =
                answers.stream().filter(pair -> !pair.identical()).toList();
        List<AnswerPair> suspects = answers.stream().filter(suspect).toList();
        List<AnswerPair> farApart = differing.stream()
                .filter(pair -> tolerance.exceededBy(pair).isPresent())
                .toList();
        String ofAll = " of " + Format.counted(answers.size(), "answer");
        Gate gate;
        if (policy.fidelity() == Policy.Fidelity.EXACT && !differing.isEmpty()) {
            gate = Gate.failed(
                    differing.size() + ofAll + " differ from the reference's, and fidelity is exact.",
                    differing.getFirst().divergence());
        } else if (peak >= bet.threshold() || farApart.size() >= LARGE_MARGINS_THAT_FAIL) {
            gate = Gate.failed(
                    suspects.size() + ofAll + " diverge from the reference's "
                            + (margins ? "by more than rounding explains." : "at their first token."),
                    (farApart.isEmpty() ? suspects : farApart).getFirst().divergence());
        } else {
            gate = Gate.passed((answers.size() - differing.size()) + ofAll + " are the reference's"
                    + (differing.isEmpty()
                            ? "."
                            : margins
                                    ? ", and the rest part no further than is allowed."
                                    : "; it has no log-probabilities, so only gross damage would show in the rest."));
        }
        return gate.with(new FidelityFigures(
                policy.fidelity(),
                margins ? null : ScoringMethod.TEXT,
                answers.size(),
                answers.size() - differing.size(),
                suspects.size(),
                peak,
                null,
                null,
                null));
    }
}
