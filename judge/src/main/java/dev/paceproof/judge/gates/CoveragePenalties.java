package dev.paceproof.judge.gates;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.trial.CoveragePart;
import dev.paceproof.judge.gates.CoverageOutcome.Broken;
import dev.paceproof.judge.gates.CoverageOutcome.Held;
import dev.paceproof.judge.gates.CoverageOutcome.LeftOut;
import dev.paceproof.judge.pairs.AnswerPair;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Catches a candidate that passes over a penalty. Engines report log-probabilities from before penalties, so margins
 * cannot show one. Each side answers the same prompts with a strong penalty and with none, and is compared with itself.
 */
final class CoveragePenalties {
    private static final List<String> FIELDS = List.of("frequency_penalty", "presence_penalty", "repetition_penalty");

    /** Each of a candidate's answers must be unchanged, and at least this many of the baseline's changed. */
    private static final int CHANGES_THAT_SHOW_A_PENALTY = 3;

    /** Two answers that differ only in their last few characters may be one near-tie apart. */
    private static final int CHARS_OF_A_CHANGE = 12;

    private CoveragePenalties() {}

    static CoverageOutcome judge(CoverageAnswers answers, boolean hasRepetitionPenalty) {
        List<String> held = new ArrayList<>();
        List<String> unshown = new ArrayList<>();
        for (String field : FIELDS) {
            List<AnswerPair> controls = answers.step(field + CoveragePart.CONTROL);
            List<AnswerPair> penalized = answers.step(field);
            int changed = 0;
            boolean candidateChanged = false;
            boolean followed = false;
            for (int i = 0; i < Math.min(controls.size(), penalized.size()); i++) {
                AnswerPair control = controls.get(i);
                AnswerPair pair = penalized.get(i);
                int at = shared(control.baseline(), pair.baseline());
                boolean moved =
                        !control.candidate().output().equals(pair.candidate().output());
                candidateChanged |= moved;
                if (control.baseline().output().length() - at >= CHARS_OF_A_CHANGE) {
                    changed++;
                    // Noise alone moves an answer too, but seldom at the very place where the penalty moves the
                    // baseline's.
                    followed |= moved && shared(control.candidate(), pair.candidate()) == at;
                }
            }
            if (changed >= CHANGES_THAT_SHOW_A_PENALTY
                    && !candidateChanged
                    && (hasRepetitionPenalty || !field.equals("repetition_penalty"))) {
                return new Broken(
                        "a " + field + " of 2 changes " + changed + " of the baseline's " + penalized.size()
                                + " answers, and none of its own",
                        penalized.getFirst());
            }
            (changed >= CHANGES_THAT_SHOW_A_PENALTY && followed ? held : unshown).add(field);
        }
        String gap = "these answers do not show the effect of " + String.join(" or ", unshown);
        return held.isEmpty()
                ? new LeftOut(gap)
                : unshown.isEmpty() ? new Held("penalties", null) : new Held(String.join(" and ", held), gap);
    }

    private static int shared(RequestRecord one, RequestRecord other) {
        int mismatch =
                Arrays.mismatch(one.output().toCharArray(), other.output().toCharArray());
        return mismatch < 0 ? one.output().length() : mismatch;
    }
}
