package dev.paceproof.judge.gates;

import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.AnswerDetails;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Untested;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Judges what a thinking model writes after its reasoning, which a load of short answers never reaches. Long reasoning
 * would dilute a fault there, and two honest sides part inside it, so the answers are judged apart from it.
 */
final class ReasonedAnswers {
    private static final double ROUNDING_ALLOWANCE = 0.01;
    private static final int LARGE_MARGINS_THAT_FAIL = 3;
    private static final int WORD_PAIRS_THAT_CAN_TELL = 2;

    /** The margins after the reasoning, on both sides. */
    private record Tails(AnswerPair pair, double[] baseline, double[] candidate) {}

    private ReasonedAnswers() {}

    /** The fidelity and canary rules gain a way to fail, and the others stay as they are. */
    static GateRule of(GateRule rule) {
        return switch (rule.id()) {
            case FIDELITY ->
                rule.then((sides, _, gate) -> fidelity(sides, gate))
                        .scoring((spec, pair) -> Stream.concat(
                                        rule.toScore().apply(spec, pair).stream(),
                                        pair.answers(Phase.REASONED).stream())
                                .toList());
            case CANARY -> rule.then(ReasonedAnswers::canary);
            default -> rule;
        };
    }

    private static Gate fidelity(Comparison sides, Gate gate) {
        if (gate.hasFailed()) {
            return gate;
        }
        List<AnswerPair> answers = sides.pairs().stream()
                .flatMap(pair -> pair.answers(Phase.REASONED).stream())
                .toList();
        List<Tails> tails = answers.stream()
                .flatMap(pair -> sides
                        .sample()
                        .score(pair)
                        .map(score -> new Tails(pair, tail(score.baseline()), tail(score.candidate())))
                        .stream())
                .filter(each -> each.baseline().length > 0 && each.candidate().length > 0)
                .toList();
        double large = MarginTolerance.of(sides.evidence()).large();
        Optional<Tails> damaged = tails.stream()
                .filter(each ->
                        above(each.candidate(), large) >= LARGE_MARGINS_THAT_FAIL && above(each.baseline(), large) == 0)
                .findFirst();
        if (damaged.isPresent()) {
            return gate.as(Gate.failed(
                    "After its reasoning, an answer has " + above(damaged.get().candidate(), large)
                            + " tokens that the baseline finds very unlikely, where the baseline's own answer has none.",
                    damaged.get().pair().divergence()));
        }
        double noise = tails.stream().mapToDouble(each -> mean(each.baseline())).sum() / Math.max(1, tails.size());
        List<AnswerPair> suspects = tails.stream()
                .filter(each -> mean(each.candidate())
                        > 2 * mean(each.baseline())
                                + 2 * noise
                                + ROUNDING_ALLOWANCE
                                + sides.policy().lossyBudget())
                .map(Tails::pair)
                .toList();
        return FidelityGate.SUSPECTS.fails(
                        answers.stream().map(suspects::contains).toList())
                ? gate.as(Gate.failed(
                        "After their reasoning, " + suspects.size() + " of " + Format.counted(answers.size(), "answer")
                                + " are further from the baseline's likeliest tokens than rounding explains.",
                        suspects.getFirst().divergence()))
                : gate;
    }

    private static double[] tail(AnswerScore.Scored answer) {
        AnswerDetails details = answer.details();
        double[] margins = answer.margins();
        return Arrays.copyOfRange(
                margins,
                margins.length - Math.clamp(details == null ? 0 : details.tokensAfterReasoning(), 0, margins.length),
                margins.length);
    }

    private static long above(double[] margins, double large) {
        return Arrays.stream(margins).filter(margin -> margin > large).count();
    }

    private static double mean(double[] margins) {
        return MarginFigures.cappedMean(new AnswerScore.Scored(margins, null, List.of()));
    }

    private static Gate canary(Comparison sides, String id, Gate gate) {
        TrialEvidence evidence = sides.evidence();
        Thinking thinking = evidence.engine(Side.CANDIDATE).map(Thinking::of).orElse(Thinking.NONE);
        if (!thinking.thinks() || gate.canary() == null) {
            return gate;
        }
        List<CanaryAnswer> answers = CanaryAnswer.allOf(evidence, Side.CANDIDATE, id);
        if (evidence.spec().sides().size() == 1) {
            return alone(thinking, id, answers, gate);
        }
        List<CanaryAnswer> references = CanaryAnswer.allOf(evidence, Side.BASELINE, id);
        if (gate.hasFailed() || references.isEmpty() || !references.stream().allMatch(CanaryAnswer::right)) {
            return gate;
        }
        // A near-tie in the reasoning may lead to another answer, but not to one that has nothing to do with the
        // question.
        Set<List<String>> expected =
                CanaryGate.wordPairs(thinking.answer(references.getFirst().request()));
        return answers.stream()
                .filter(answer -> expected.size() >= WORD_PAIRS_THAT_CAN_TELL
                        && !answer.right()
                        && !thinking.endedInReasoning(answer.request())
                        && Collections.disjoint(expected, CanaryGate.wordPairs(thinking.answer(answer.request()))))
                .findFirst()
                .map(answer -> gate.as(Gate.failed(
                        "After its reasoning, the candidate's " + answer.place()
                                + " has nothing in common with the baseline's, which is right.",
                        answer.against(references.getFirst()).divergence())))
                .orElse(gate);
    }

    private static Gate alone(Thinking thinking, String id, List<CanaryAnswer> answers, Gate gate) {
        if (thinking.finishes()) {
            return gate.hasPassed() ? gate.covering("reasoning and the answers after it") : gate;
        }
        if (!thinking.answers()
                && answers.stream().allMatch(answer -> answer.right() || thinking.endedInReasoning(answer.request()))) {
            return gate.as(Gate.untested(
                    Untested.Behaviour.AFTER_REASONING, id + " got no answer: " + Thinking.NEVER_ANSWERS + "."));
        }
        return gate.hasPassed()
                ? gate.leaving(
                        Untested.Behaviour.AFTER_REASONING,
                        "The model's reasoning did not end, so " + id + " was asked with thinking switched off.")
                : gate;
    }
}
