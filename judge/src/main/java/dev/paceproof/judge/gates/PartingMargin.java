package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.TokenChoice;
import dev.paceproof.judge.pairs.AnswerPair;
import java.util.List;
import java.util.Optional;

/**
 * The margin at the first token where an answer parts from the baseline's, read from the log-probabilities that came
 * with the baseline's answer. So a canary is judged in its own block, with no launch to score it.
 *
 * @param listed false when the candidate's token was too unlikely to be listed, and the value is a lower bound
 */
record PartingMargin(double value, boolean listed) {

    /** Nothing where the baseline gave no log-probabilities for that position. */
    static Optional<PartingMargin> of(AnswerPair pair) {
        String baselineText = pair.baseline().output();
        int shared = pair.sharedChars();
        int start = 0;
        for (TokenChoice choice : requireNonNullElse(pair.baseline().choices(), List.<TokenChoice>of())) {
            if (!baselineText.startsWith(choice.text(), start)) {
                break;
            }
            if (start + choice.text().length() > shared) {
                return choice.top().size() < 2
                        ? Optional.empty()
                        : Optional.of(at(choice, pair.candidate().output().substring(start)));
            }
            start += choice.text().length();
        }
        return Optional.empty();
    }

    private static PartingMargin at(TokenChoice choice, String candidateRest) {
        return choice.top().stream()
                .filter(other -> candidateRest.isEmpty()
                        ? endsText(other.text())
                        : !other.text().isEmpty() && candidateRest.startsWith(other.text()))
                .findFirst()
                .map(other -> new PartingMargin(choice.logprob() - other.logprob(), true))
                .orElseGet(() -> new PartingMargin(
                        choice.logprob() - choice.top().getLast().logprob(), false));
    }

    private static boolean endsText(String token) {
        return token.isEmpty() || token.matches("<.+>");
    }
}
