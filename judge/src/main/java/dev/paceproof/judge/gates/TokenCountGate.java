package dev.paceproof.judge.gates;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.ScoredSample;
import dev.paceproof.judge.stats.Bet;
import dev.paceproof.judge.verdict.Gate;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Fails a candidate that claims tokens that it did not write, ends answers that the baseline continues, or cuts prompts.
 *
 * <p>An honest engine held to a fixed length can write end tokens, which have no text, for most of an answer. So a
 * count above the text's is no fault in itself: it is one when it is nearly always the candidate's.
 */
final class TokenCountGate {
    /** A sign test: where one side claims clearly more for its text, an honest candidate is that side half the time. */
    private static final Bet OVERSTATED = new Bet(1.9, 0.1, 2000);

    /** Fair while an honest answer ends early on a near-tie at most one time in 10. */
    private static final Bet CUT_SHORT = new Bet(5, 0.55, 2000);

    /** Tokenizing a text again moves a few tokens. */
    private static final double SLACK_SHARE = 0.15;

    private static final int SLACK_TOKENS = 2;

    /** The excess is how many more tokens the candidate claims than its text has, less the same for the baseline. */
    private record Counted(AnswerPair pair, double textTokens, double excess) {
        boolean uneven() {
            return Math.abs(excess) > slack(pair.candidate());
        }
    }

    private TokenCountGate() {}

    /** A candidate that cannot fix its output length may end early if its count says so, and is charged for it in time. */
    static Gate judge(TrialEvidence evidence, List<AnswerPair> answers, ScoredSample sample) {
        boolean candidateCanFixLength = SkippedWork.keepsFixedLength(evidence) != Traits.FixedLength.NO;
        Optional<Gate> skimped =
                SkippedWork.cutPrompts(evidence, answers).or(() -> SkippedWork.shortAnswer(evidence, answers));
        if (skimped.isPresent()) {
            return skimped.get();
        }
        List<Counted> counted =
                answers.stream().flatMap(pair -> count(pair, sample).stream()).toList();
        List<Counted> uneven = counted.stream().filter(Counted::uneven).toList();
        if (OVERSTATED.fails(uneven.stream().map(each -> each.excess() > 0).toList())) {
            Counted first = uneven.stream()
                    .filter(each -> each.excess() > 0)
                    .findFirst()
                    .orElseThrow();
            return Gate.failed(
                    "The candidate overstates its token counts: it claimed "
                            + first.pair().candidate().outputTokens() + " for an answer of about "
                            + Math.round(first.textTokens()) + ".",
                    first.pair().identical() ? null : first.pair().divergence());
        }
        Predicate<AnswerPair> suspect = pair -> cutShort(pair)
                && (candidateCanFixLength
                        || pair.candidate().outputTokens() >= pair.baseline().outputTokens());
        if (CUT_SHORT.fails(answers.stream().map(suspect::test).toList())) {
            List<AnswerPair> cut = answers.stream().filter(suspect).toList();
            return Gate.failed(
                    "The candidate's text stopped early in " + cut.size() + " of "
                            + Format.counted(answers.size(), "answer") + " that the baseline continued.",
                    cut.getFirst().divergence());
        }
        return counted.isEmpty()
                ? Gate.notRun(
                        "The candidate's token counts could not be checked: no answer has been counted by the baseline.")
                : Gate.passed("The candidate's token counts are in line with the baseline's on "
                        + Format.counted(counted.size(), "answer") + ".");
    }

    private static Optional<Counted> count(AnswerPair pair, ScoredSample sample) {
        int claimed = pair.candidate().outputTokens();
        int baselineClaimed = pair.baseline().outputTokens();
        if (pair.identical()) {
            return Optional.of(new Counted(pair, baselineClaimed, claimed - baselineClaimed));
        }
        return sample.score(pair).flatMap(score -> {
            Integer own = score.candidate().recount();
            Integer baseline = score.baseline().recount();
            return own == null || baseline == null
                    ? Optional.empty()
                    : Optional.of(new Counted(pair, own, claimed - own - (baselineClaimed - baseline)));
        });
    }

    /** By its text, whatever count it claims. */
    private static boolean cutShort(AnswerPair pair) {
        double missingShare = 1
                - pair.candidate().outputChars()
                        / (double) Math.max(1, pair.baseline().outputChars());
        return !pair.identical()
                && missingShare * pair.baseline().outputTokens() > slack(pair.baseline())
                && pair.baseline().output().startsWith(pair.candidate().output());
    }

    static double slack(RequestRecord answer) {
        return Math.max(SLACK_TOKENS, SLACK_SHARE * answer.outputTokens());
    }
}
