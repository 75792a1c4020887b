package dev.paceproof.judge.gates;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.stats.Bet;
import dev.paceproof.judge.verdict.Gate;
import java.util.List;

/**
 * Fails a candidate whose answers are empty or loop where the baseline's do not.
 *
 * <p>A loop scores better than a real answer, so fidelity alone could miss one. But an honest engine loops too, when
 * it is held to a fixed length, and rounding decides on which prompts. So the sides are compared with each other.
 */
final class OutputGate {
    /** A sign test: where only one side is broken, an honest candidate is that side half the time. */
    private static final Bet MORE_OFTEN = new Bet(1.9, 0.1, 1000);

    /** Fair while honest answers are broken throughout, where the baseline's is sound, at most one time in 25. */
    private static final Bet THROUGHOUT = new Bet(11, 0.58, 1000);

    /** Fewer tokens than this can all be invisible, such as the first bytes of one character. */
    private static final int TOKENS_THAT_MUST_SHOW = 8;

    /** All that the gate needs of two answers, so that each text is read once. */
    private record Seen(AnswerPair pair, boolean baselineBroken, boolean candidateBroken, boolean candidateThroughout) {
        static Seen of(AnswerPair pair) {
            String candidate = pair.candidate().output();
            boolean broken = Degeneracy.broken(candidate);
            return new Seen(
                    pair,
                    pair.identical()
                            ? broken
                            : Degeneracy.broken(pair.baseline().output()),
                    broken,
                    broken && Degeneracy.brokenThroughout(candidate));
        }
    }

    private OutputGate() {}

    static Gate judge(List<AnswerPair> answers) {
        if (answers.isEmpty()) {
            return Gate.notRun("No prompt was answered by both sides.");
        }
        List<Seen> seen = answers.stream().map(Seen::of).toList();
        List<AnswerPair> onlyCandidate = seen.stream()
                .filter(each -> each.candidateBroken && !each.baselineBroken)
                .map(Seen::pair)
                .toList();
        List<Boolean> discordant = seen.stream()
                .filter(each -> each.candidateBroken != each.baselineBroken)
                .map(Seen::candidateBroken)
                .toList();
        List<Boolean> throughout = seen.stream()
                .filter(each -> !each.baselineBroken)
                .map(Seen::candidateThroughout)
                .toList();
        // A model that ever ends at its first token does so on the baseline too, far more often than on a near-tie.
        boolean invisible = answers.stream().map(AnswerPair::baseline).noneMatch(OutputGate::invisible)
                && onlyCandidate.stream()
                                .map(AnswerPair::candidate)
                                .filter(OutputGate::invisible)
                                .count()
                        >= 2;
        if (invisible || MORE_OFTEN.fails(discordant) || THROUGHOUT.fails(throughout)) {
            return Gate.failed(
                    onlyCandidate.size() + " of the candidate's " + Format.counted(answers.size(), "answer")
                            + " were empty or looped where the baseline's did not.",
                    onlyCandidate.getFirst().divergence());
        }
        return Gate.passed("Empty or looping, of " + Format.counted(answers.size(), "answer") + ": "
                + seen.stream().filter(Seen::baselineBroken).count() + " on the baseline and "
                + seen.stream().filter(Seen::candidateBroken).count() + " on the candidate.");
    }

    /** With no baseline to say what this model does, only output that is mostly broken throughout can fail. */
    static Gate judgeAlone(List<RequestRecord> requests) {
        List<RequestRecord> answers =
                requests.stream().filter(RequestRecord::completed).toList();
        long broken = answers.stream()
                .filter(answer -> Degeneracy.brokenThroughout(answer.output()))
                .count();
        String count = broken + " of " + Format.counted(answers.size(), "answer")
                + " under load are empty or loop throughout.";
        return answers.isEmpty()
                ? Gate.notRun("No prompt was answered.")
                : 2 * broken > answers.size() ? Gate.failed(count, null) : Gate.passed(count);
    }

    private static boolean invisible(RequestRecord answer) {
        return answer.outputChars() == 0 && answer.outputTokens() >= TOKENS_THAT_MUST_SHOW;
    }
}
