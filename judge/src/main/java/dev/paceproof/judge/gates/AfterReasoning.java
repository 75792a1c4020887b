package dev.paceproof.judge.gates;

import dev.paceproof.evidence.requests.ReasoningMarks;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Untested;
import java.util.List;
import java.util.stream.Stream;

/** Says whether anything that a thinking model wrote after its reasoning was held to the baseline. */
final class AfterReasoning {
    private AfterReasoning() {}

    /** The gate as it is for a model that does not think. */
    static Gate noted(Comparison sides, Gate gate) {
        List<AnswerPair> thinking = sides.pairs().stream()
                .flatMap(pair -> Stream.of(Phase.values()).flatMap(phase -> pair.answers(phase).stream()))
                .filter(pair -> thinks(pair.baseline()))
                .toList();
        if (thinking.isEmpty()
                && !sides.evidence()
                        .engine(Side.BASELINE)
                        .map(Thinking::of)
                        .orElse(Thinking.NONE)
                        .thinks()) {
            return gate;
        }
        return thinking.stream()
                        .anyMatch(
                                pair -> pair.identical() ? answers(pair.baseline()) : scoredAfterReasoning(sides, pair))
                ? gate.covering("reasoning and the answers after it")
                : gate.leaving(
                        Untested.Behaviour.AFTER_REASONING,
                        "The model thinks, and nothing that was scored lies after its reasoning. Give it room to finish with --reasoning-tokens.");
    }

    static boolean endsInReasoning(RequestRecord answer) {
        return thinks(answer) && !answers(answer);
    }

    private static boolean thinks(RequestRecord answer) {
        return !answer.reasoning().isEmpty()
                || ReasoningMarks.opens(answer.text())
                || ReasoningMarks.closes(answer.text());
    }

    private static boolean answers(RequestRecord answer) {
        return !ReasoningMarks.answer(answer).isBlank();
    }

    private static boolean scoredAfterReasoning(Comparison sides, AnswerPair pair) {
        return thinks(pair.candidate())
                && sides.sample()
                        .score(pair)
                        .map(score -> score.candidate().details())
                        .filter(details -> details.tokensAfterReasoning() > 0)
                        .isPresent();
    }
}
