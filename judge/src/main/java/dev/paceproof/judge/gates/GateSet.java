package dev.paceproof.judge.gates;

import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.pairs.ScoredSample;
import dev.paceproof.judge.verdict.GateId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One version's gates.
 *
 * @param comparison hold a candidate to a baseline, in every job
 * @param alone judge a check of one server with no reference
 * @param againstReference hold a check of one server to a saved reference
 * @param firstAnswer holds the first answer of each start in a qualification to the reference's
 * @param worthScoringNow whether the unscored answers look so damaged that a launch to score them beats another pair
 */
public record GateSet(
        List<GateRule> comparison,
        List<GateRule> alone,
        List<GateRule> againstReference,
        GateRule firstAnswer,
        Predicate<Comparison> worthScoringNow) {

    /** The comparison's rules of some kinds. */
    public List<GateRule> comparison(GateId... kinds) {
        return comparison.stream()
                .filter(rule -> List.of(kinds).contains(rule.id()))
                .toList();
    }

    /** The rule of one kind for a server that is held to nothing. */
    public GateRule alone(GateId kind) {
        return alone.stream().filter(rule -> rule.id() == kind).findFirst().orElseThrow();
    }

    /** What the baseline has scored and must still score, for these gates. */
    public ScoredSample sample(TrialEvidence evidence, List<LaunchPair> pairs) {
        return new ScoredSample(
                evidence,
                pairs,
                pairs.stream()
                        .flatMap(pair -> comparison.stream()
                                .flatMap(rule -> rule.toScore().apply(evidence.spec(), pair).stream()))
                        .toList());
    }

    /** With each rule of a comparison and of a check changed. */
    GateSet withEach(UnaryOperator<GateRule> change) {
        return new GateSet(
                comparison.stream().map(change).toList(),
                alone.stream().map(change).toList(),
                againstReference.stream().map(change).toList(),
                firstAnswer,
                worthScoringNow);
    }

    /** With one more rule for a check, alone or against a reference. */
    GateSet withInChecks(GateRule rule) {
        return new GateSet(
                comparison,
                Stream.concat(alone.stream(), Stream.of(rule)).toList(),
                Stream.concat(againstReference.stream(), Stream.of(rule)).toList(),
                firstAnswer,
                worthScoringNow);
    }

    /** With this rule in place of the comparison's rule of the same kind, or after the others if there is none. */
    public GateSet with(GateRule rule) {
        List<GateRule> rules = new ArrayList<>(comparison);
        rules.replaceAll(old -> old.id() == rule.id() ? rule : old);
        if (!rules.contains(rule)) {
            rules.add(rule);
        }
        return new GateSet(List.copyOf(rules), alone, againstReference, firstAnswer, worthScoringNow);
    }
}
