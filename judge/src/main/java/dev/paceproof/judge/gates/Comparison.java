package dev.paceproof.judge.gates;

import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.pairs.ScoredSample;
import dev.paceproof.judge.pairs.SideLoad;
import java.util.List;

/** The evidence of two sides, with the views of it that several gates share. */
public record Comparison(
        TrialEvidence evidence,
        List<LaunchPair> pairs,
        List<AnswerPair> answersUnderLoad,
        ScoredSample sample,
        SideLoad baseline,
        SideLoad candidate,
        LaunchFailures failures) {

    /** The pairs include a screen. */
    public static Comparison of(TrialEvidence evidence, GateSet gates) {
        List<LaunchPair> pairs = LaunchPair.allOf(evidence);
        return of(
                evidence,
                pairs,
                pairs.stream().flatMap(pair -> pair.answersUnderLoad().stream()).toList(),
                gates.sample(evidence, pairs));
    }

    /** For a check, which has answers to compare and no pairs of launches. */
    public static Comparison ofAnswers(TrialEvidence evidence, List<AnswerPair> answers) {
        return of(evidence, List.of(), answers, new ScoredSample(evidence, List.of(), List.of()));
    }

    private static Comparison of(
            TrialEvidence evidence, List<LaunchPair> pairs, List<AnswerPair> answers, ScoredSample sample) {
        TrialSpec spec = evidence.spec();
        // A check has one side, which stands for its reference too.
        Side baseline = spec.sides().getFirst().named(Side.BASELINE);
        return new Comparison(
                evidence,
                pairs,
                answers,
                sample,
                new SideLoad(baseline, pairs),
                new SideLoad(spec.side(Side.CANDIDATE), pairs),
                new LaunchFailures(evidence));
    }

    Policy policy() {
        return evidence.spec().policy();
    }

    Checks checks() {
        return evidence.spec().checks();
    }
}
