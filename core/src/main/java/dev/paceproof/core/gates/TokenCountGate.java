package dev.paceproof.core.gates;

import dev.paceproof.core.pairs.AnswerPair;
import dev.paceproof.core.pairs.ScoredSample;
import dev.paceproof.core.requests.RequestRecord;
import dev.paceproof.core.stats.Bet;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.trial.AnswerScore;
import dev.paceproof.core.verdict.Gate;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/** Fails a candidate that claims tokens that it did not write, or keeps ending answers that the baseline continues. */
public final class TokenCountGate {
    /** Fair while an honest count is that far off at most one time in 50. */
    private static final Bet OVERSTATED = new Bet(20, 0.6, 2000);

    /** Fair while an honest answer ends early on a near-tie at most one time in 10. */
    private static final Bet CUT_SHORT = new Bet(5, 0.55, 2000);

    /** Tokenizing a text again moves a few tokens, and an end token has no text. */
    private static final double SLACK_SHARE = 0.15;

    private static final int SLACK_TOKENS = 2;

    private TokenCountGate() {}

    /** A candidate that cannot fix its output length ends early honestly, and is only charged for it in time. */
    public static Gate judge(List<AnswerPair> answers, ScoredSample sample, boolean candidateCanFixLength) {
        if (answers.isEmpty()) {
            return Gate.notRun("No prompt was answered by both sides.");
        }
        List<AnswerPair> checked = answers.stream()
                .filter(pair -> excess(pair, sample).isPresent())
                .toList();
        Predicate<AnswerPair> overstated = pair -> excess(pair, sample).orElseThrow() > slack(pair.candidate());
        if (OVERSTATED.fails(checked.stream().map(overstated::test).toList())) {
            AnswerPair first = checked.stream().filter(overstated).findFirst().orElseThrow();
            int claimed = first.candidate().outputTokens();
            return Gate.failed(
                    "The candidate overstates its token counts: it claimed " + claimed + " for an answer of about "
                            + Math.round(claimed - excess(first, sample).orElseThrow()) + ".",
                    first.identical() ? null : first.divergence());
        }
        if (candidateCanFixLength
                && CUT_SHORT.fails(
                        answers.stream().map(TokenCountGate::cutShort).toList())) {
            List<AnswerPair> cut =
                    answers.stream().filter(TokenCountGate::cutShort).toList();
            return Gate.failed(
                    "The candidate stopped early in " + cut.size() + " of " + Format.counted(answers.size(), "answer")
                            + " that the baseline continued.",
                    cut.getFirst().divergence());
        }
        return checked.isEmpty()
                ? Gate.notRun(
                        "The candidate's token counts could not be checked: no answer has been counted by the baseline.")
                : Gate.passed("The candidate's token counts agree with the baseline's on "
                        + Format.counted(checked.size(), "answer") + ".");
    }

    /** How many more tokens the candidate claims than its text has, beyond any such excess of the baseline's own. */
    private static OptionalDouble excess(AnswerPair pair, ScoredSample sample) {
        int claimed = pair.candidate().outputTokens();
        int baselineCount = pair.baseline().outputTokens();
        Optional<AnswerScore> score = sample.score(pair);
        if (score.isPresent()) {
            return OptionalDouble.of(claimed
                    - score.get().candidate().recount()
                    - Math.max(0, baselineCount - score.get().baseline().recount()));
        }
        // Text that the baseline wrote too has been counted by the baseline already.
        if (pair.baseline().output().startsWith(pair.candidate().output())) {
            double share = pair.identical()
                    ? 1
                    : pair.sharedChars() / (double) pair.baseline().output().length();
            return OptionalDouble.of(claimed - baselineCount * share);
        }
        return OptionalDouble.empty();
    }

    private static boolean cutShort(AnswerPair pair) {
        return !pair.identical()
                && pair.baseline().output().startsWith(pair.candidate().output())
                && pair.baseline().outputTokens() - pair.candidate().outputTokens() > SLACK_TOKENS;
    }

    private static double slack(RequestRecord answer) {
        return Math.max(SLACK_TOKENS, SLACK_SHARE * answer.outputTokens());
    }
}
