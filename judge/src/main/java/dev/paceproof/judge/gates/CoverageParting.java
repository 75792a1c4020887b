package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.TokenChoice;
import dev.paceproof.judge.pairs.AnswerPair;
import java.util.List;
import java.util.Optional;

/**
 * Where a candidate's answer leaves the baseline's, by the log-probabilities that came with the baseline's.
 *
 * @param tokensShared how many tokens come before it
 * @param margin a lower bound where the candidate's token was too unlikely to be listed
 */
record CoverageParting(int tokensShared, double margin) {
    /** Nothing where the list cannot be laid over the text, as inside a character of several tokens. */
    static Optional<CoverageParting> of(AnswerPair pair) {
        String own = pair.baseline().output();
        String other = pair.candidate().output();
        int shared = pair.sharedChars();
        if (pair.identical() || foreignAt(own, shared) || foreignAt(other, shared)) {
            return Optional.empty();
        }
        double nearest = Double.POSITIVE_INFINITY;
        int start = 0;
        int tokens = 0;
        for (TokenChoice choice : requireNonNullElse(pair.baseline().choices(), List.<TokenChoice>of())) {
            if (!own.startsWith(choice.text(), start)) {
                if (!isMark(choice.text())) {
                    break;
                }
                continue;
            }
            boolean parts = start + choice.text().length() > shared;
            for (TokenChoice.Alternative rival : choice.top()) {
                // An earlier token may be the start of a longer one, which the candidate wrote in its place.
                boolean written = (isMark(rival.text()) || rival.text().isEmpty())
                        ? parts && start == other.length()
                        : other.startsWith(rival.text(), start)
                                && (parts || start + rival.text().length() > shared);
                if (written) {
                    nearest = Math.min(nearest, choice.logprob() - rival.logprob());
                }
            }
            if (parts) {
                return choice.top().size() < 2
                        ? Optional.empty()
                        : Optional.of(new CoverageParting(
                                tokens,
                                Math.max(
                                        0,
                                        Math.min(
                                                nearest,
                                                choice.logprob()
                                                        - choice.top().getLast().logprob()))));
            }
            start += choice.text().length();
            tokens++;
        }
        return Optional.empty();
    }

    /** The margins of the candidate's tokens, as far as this shows them. */
    double[] margins() {
        double[] margins = new double[tokensShared + 1];
        margins[tokensShared] = margin;
        return margins;
    }

    /** Such as the end token and the marks around reasoning, which a parser leaves out of the text. */
    static boolean isMark(String token) {
        return token.length() > 2 && token.startsWith("<") && token.endsWith(">");
    }

    private static boolean foreignAt(String text, int index) {
        return index < text.length() && text.charAt(index) > 127;
    }
}
