package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.AnswerDetails;
import dev.paceproof.evidence.trial.AnswerDetails.Spelling;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.stats.Bet;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Untested;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Fails a candidate whose text is not what its token ids spell, in any answer that the baseline has scored.
 *
 * <p>A parser may drop more than the scorer knows of, and then the baseline's own answers are misspelt too. So the
 * candidate is held to what the baseline does. Where it gives no ids, or ids that do not fit, the margins are those of
 * its text, so leaving ids out gains it nothing.
 */
final class SpellingGate {
    /** Where the baseline has none. One or two could be a rare habit of a parser that both sides share. */
    private static final int MISSPELT_THAT_FAIL = 3;

    /** A sign test: where just one side's answer is misspelt, an honest candidate is that side half the time. */
    private static final Bet ONE_SIDED = new Bet(1.9, 0.1, 2000);

    private record Checked(AnswerPair pair, AnswerDetails baseline, AnswerDetails candidate) {}

    private SpellingGate() {}

    static Optional<Gate> judge(Comparison sides) {
        if (sides.pairs().isEmpty()) {
            return Optional.of(Gate.notRun("No answers were compared.").examining(0, Gate.Unit.ANSWERS));
        }
        List<Checked> scored = sides.pairs().stream()
                .flatMap(pair -> Arrays.stream(Phase.values()).flatMap(phase -> pair.answers(phase).stream()))
                .flatMap(pair -> sides.sample().score(pair).flatMap(score -> checked(pair, score)).stream())
                .toList();
        List<Checked> withIds = scored.stream()
                .filter(each -> each.candidate.spelling() != Spelling.NO_IDS)
                .toList();
        long identical =
                sides.answersUnderLoad().stream().filter(AnswerPair::identical).count();
        long differing = sides.answersUnderLoad().size() - identical;
        Gate gate = failure(withIds).orElseGet(() -> {
            if (withIds.isEmpty() && !sides.sample().unscored().isEmpty()) {
                return Gate.notRun("No answer had been scored yet.");
            }
            if (withIds.isEmpty() && (differing > 0 || identical == 0)) {
                return scored.isEmpty() && identical > 0 && sides.sample().method() != ScoringMethod.TEXT
                        ? Gate.passed(Format.counted(identical, "answer") + " have the baseline's own text.")
                        : Gate.untested(
                                Untested.Behaviour.SPELLING,
                                "There were no token ids to check the candidate's text against, so the text itself was judged.");
            }
            long misspelt = withIds.stream()
                    .filter(each -> each.candidate.misspelling() != null)
                    .count();
            long own = withIds.stream()
                    .filter(each -> each.baseline.misspelling() != null)
                    .count();
            if (2 * own > withIds.size()) {
                return Gate.untested(
                        Untested.Behaviour.SPELLING,
                        "The baseline's own text does not match its token ids, in " + own + " of "
                                + Format.counted(withIds.size(), "answer") + ".");
            }
            return Gate.passed(
                    withIds.isEmpty()
                            ? Format.counted(identical, "answer") + " have the baseline's own text."
                            : "The text matches its token ids in " + (withIds.size() - misspelt) + " of "
                                    + Format.counted(withIds.size(), "scored answer")
                                    + (misspelt > 0 ? ", and in " + (withIds.size() - own) + " on the baseline" : "")
                                    + (identical == 0
                                            ? "."
                                            : "; " + identical + " more have the baseline's own text."));
        });
        return Optional.of(
                gate.examining(gate.hasPassed() ? withIds.size() + identical : withIds.size(), Gate.Unit.ANSWERS));
    }

    private static Optional<Checked> checked(AnswerPair pair, AnswerScore score) {
        AnswerDetails baseline = score.baseline().details();
        AnswerDetails candidate = score.candidate().details();
        return baseline == null || candidate == null
                ? Optional.empty()
                : Optional.of(new Checked(pair, baseline, candidate));
    }

    private static Optional<Gate> failure(List<Checked> answers) {
        List<Checked> misspelt = answers.stream()
                .filter(each -> each.candidate.misspelling() != null)
                .toList();
        // No parser turns a whole character into a replacement, so one such answer is enough.
        Optional<Checked> broken = answers.stream().anyMatch(each -> breaksCharacter(each.baseline))
                ? Optional.empty()
                : misspelt.stream()
                        .filter(each -> breaksCharacter(each.candidate))
                        .findFirst();
        List<Checked> oneSided = answers.stream()
                .filter(each -> each.baseline.spelling() != Spelling.NO_IDS
                        && each.baseline.spelling() != each.candidate.spelling())
                .toList();
        boolean baselineIsClean = answers.stream().allMatch(each -> each.baseline.misspelling() == null);
        boolean fails = broken.isPresent()
                || (baselineIsClean && oneSided.size() >= MISSPELT_THAT_FAIL)
                || ONE_SIDED.fails(oneSided.stream()
                        .map(each -> each.candidate.misspelling() != null)
                        .toList());
        if (!fails) {
            return Optional.empty();
        }
        Checked shown = broken.orElseGet(misspelt::getFirst);
        AnswerDetails.Misspelling where = requireNonNull(shown.candidate.misspelling());
        return Optional.of(Gate.failed(
                "The candidate's text does not match its token ids in " + misspelt.size() + " of "
                        + Format.counted(answers.size(), "scored answer") + ". In one, the ids decode to "
                        + Json.MAPPER.writeValueAsString(where.spelt()) + " and the text has "
                        + Json.MAPPER.writeValueAsString(where.text()) + ".",
                shown.pair.divergence()));
    }

    private static boolean breaksCharacter(AnswerDetails answer) {
        return answer.misspelling() != null && answer.misspelling().brokenCharacter();
    }
}
