package dev.paceproof.core.gates;

import dev.paceproof.core.pairs.AnswerPair;
import dev.paceproof.core.pairs.ScoredSample;
import dev.paceproof.core.requests.RequestRecord;
import dev.paceproof.core.spec.Policy;
import dev.paceproof.core.stats.AnytimeInterval;
import dev.paceproof.core.stats.Bet;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.trial.AnswerScore;
import dev.paceproof.core.trial.ScoringMethod;
import dev.paceproof.core.verdict.FidelityFigures;
import dev.paceproof.core.verdict.Gate;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds the tokens that the candidate wrote under load to the baseline's log-probabilities.
 *
 * <p>Rounding moves near-ties, so an honest engine's margins are small but not zero. Each answer is therefore
 * measured against the baseline's own answer to the same prompt, and only a run of suspect answers, or one that is
 * plainly damaged, fails. The idea of the margin is Token-DiFR's (arXiv 2511.20621).
 */
public final class FidelityGate {
    /** Fair while honest answers are suspect at most one time in seven. */
    private static final Bet SUSPECTS = new Bet(2.5, 0.75, 200);

    /** With only text to go by, a quantized model may part at the first token as often as one time in two. */
    private static final Bet LOSSY_TEXT = new Bet(1.5, 0.5, 200);

    private static final double ROUNDING_ALLOWANCE = 0.01;
    private static final int LARGE_MARGINS_THAT_FAIL = 3;

    private final Policy policy;
    private final ScoredSample sample;

    private FidelityGate(Policy policy, ScoredSample sample) {
        this.policy = policy;
        this.sample = sample;
    }

    /** The answers are all those given under load. Without a steady baseline, texts alone show nothing. */
    public static Gate judge(Policy policy, List<AnswerPair> answers, ScoredSample sample, boolean steadyBaseline) {
        FidelityGate gate = new FidelityGate(policy, sample);
        boolean exact = policy.fidelity() == Policy.Fidelity.EXACT;
        if (!exact && sample.method() != ScoringMethod.TEXT) {
            return gate.byMargins();
        }
        if (!steadyBaseline) {
            return Gate.notRun(
                    "The baseline answers the same prompt differently each time, so texts cannot be compared. Make it decode greedily.");
        }
        return exact ? gate.exactly(answers) : gate.byText(answers);
    }

    /** Whether the unscored answers look so damaged that scoring them is a better use of a launch than another pair. */
    public static boolean worthScoringNow(Policy policy, ScoredSample sample) {
        List<AnswerPair> unscored = sample.unscored();
        long parted = unscored.stream().filter(AnswerPair::partsAtFirstToken).count();
        return policy.fidelity() == Policy.Fidelity.NUMERICAL && parted >= 3 && 2 * parted > unscored.size();
    }

    /** A margin that rounding cannot explain; under {@code lossy}, one that quantization cannot. */
    static double largeMargin(Policy policy) {
        return policy.fidelity() == Policy.Fidelity.LOSSY ? 6 : 2;
    }

    private Gate exactly(List<AnswerPair> answers) {
        List<AnswerPair> differing = answers.stream()
                .filter(pair -> !pair.identical() || idsDiffer(pair))
                .toList();
        Gate gate = differing.isEmpty()
                ? passIfEnough(
                        answers.size(),
                        "All " + Format.counted(answers.size(), "answer") + " have the baseline's tokens.")
                : Gate.failed(
                        differing.size() + " of " + Format.counted(answers.size(), "answer")
                                + " differ from the baseline's, and fidelity is exact.",
                        differing.getFirst().divergence());
        return gate.with(new FidelityFigures(
                policy.fidelity(),
                null,
                answers.size(),
                answers.size() - differing.size(),
                differing.size(),
                1,
                null,
                null));
    }

    private static boolean idsDiffer(AnswerPair pair) {
        return hasAllIds(pair.baseline())
                && hasAllIds(pair.candidate())
                && !Arrays.equals(pair.baseline().tokenIds(), pair.candidate().tokenIds());
    }

    private static boolean hasAllIds(RequestRecord answer) {
        int[] ids = answer.tokenIds();
        return ids != null && ids.length == answer.outputTokens();
    }

    private Gate byText(List<AnswerPair> answers) {
        Bet bet = policy.fidelity() == Policy.Fidelity.LOSSY ? LOSSY_TEXT : SUSPECTS;
        List<AnswerPair> parted =
                answers.stream().filter(AnswerPair::partsAtFirstToken).toList();
        double peak =
                bet.peak(answers.stream().map(AnswerPair::partsAtFirstToken).toList());
        String count = parted.size() + " of " + Format.counted(answers.size(), "answer")
                + " part from the baseline's at their first token";
        Gate gate = peak >= bet.threshold()
                ? Gate.failed(count + ".", parted.getFirst().divergence())
                : passIfEnough(answers.size(), count + "; only text could be compared.");
        return gate.with(new FidelityFigures(
                policy.fidelity(),
                ScoringMethod.TEXT,
                answers.size(),
                identical(answers),
                parted.size(),
                peak,
                null,
                null));
    }

    private Gate byMargins() {
        List<AnswerPair> answers = sample.answers().stream()
                .filter(pair -> pair.identical() || sample.score(pair).isPresent())
                .toList();
        List<AnswerPair> suspects = answers.stream().filter(this::suspect).toList();
        double peak = SUSPECTS.peak(answers.stream().map(this::suspect).toList());
        Optional<AnswerPair> damaged = answers.stream().filter(this::damaged).findFirst();
        List<AnswerScore> scores =
                answers.stream().flatMap(pair -> sample.score(pair).stream()).toList();
        String count = suspects.size() + " of " + Format.counted(answers.size(), "scored answer");
        Gate gate;
        if (peak >= SUSPECTS.threshold()) {
            AnswerPair worst = Collections.max(
                    suspects,
                    Comparator.comparingDouble(
                            pair -> cappedMean(sample.score(pair).orElseThrow().candidate())));
            gate = Gate.failed(
                    count + " stray further from the baseline's best tokens than " + allowance() + ".",
                    worst.divergence());
        } else if (damaged.isPresent()) {
            gate = Gate.failed(
                    "An answer has "
                            + largeMargins(
                                    sample.score(damaged.get()).orElseThrow().candidate())
                            + " tokens that the baseline finds very unlikely (a margin above "
                            + (int) largeMargin(policy)
                            + "), where the baseline's own answer has none.",
                    damaged.get().divergence());
        } else if (!sample.unscored().isEmpty()) {
            gate = Gate.notRun(Format.counted(sample.unscored().size(), "answer") + " had yet to be scored.");
        } else {
            gate = passIfEnough(
                    answers.size(),
                    count + " are suspect, which " + allowance() + "; " + identical(answers)
                            + " are the baseline's own.");
        }
        return gate.with(new FidelityFigures(
                policy.fidelity(),
                sample.method(),
                answers.size(),
                identical(answers),
                suspects.size(),
                peak,
                margins(scores, AnswerScore::baseline),
                margins(scores, AnswerScore::candidate)));
    }

    private String allowance() {
        return policy.fidelity() == Policy.Fidelity.LOSSY ? "the lossy budget allows" : "rounding explains";
    }

    private boolean suspect(AnswerPair pair) {
        return sample.score(pair)
                .filter(score -> cappedMean(score.candidate())
                        > 2 * cappedMean(score.baseline()) + ROUNDING_ALLOWANCE + policy.lossyBudget())
                .isPresent();
    }

    private boolean damaged(AnswerPair pair) {
        return sample.score(pair)
                .filter(score -> largeMargins(score.candidate()) >= LARGE_MARGINS_THAT_FAIL
                        && largeMargins(score.baseline()) == 0)
                .isPresent();
    }

    private long largeMargins(AnswerScore.Scored answer) {
        return Arrays.stream(answer.margins())
                .filter(margin -> margin > largeMargin(policy))
                .count();
    }

    /** The cap keeps one wild token from outweighing the rest of its answer. */
    private static double cappedMean(AnswerScore.Scored answer) {
        double[] capped = Arrays.stream(answer.margins())
                .map(margin -> Math.min(1, margin))
                .toArray();
        return capped.length == 0 ? 0 : AnytimeInterval.mean(capped);
    }

    private Gate passIfEnough(int answers, String summary) {
        return answers >= policy.minScoredAnswers()
                ? Gate.passed(summary)
                : Gate.notRun("Only " + answers + " of the " + Format.counted(policy.minScoredAnswers(), "answer")
                        + " that a pass needs were compared.");
    }

    private static int identical(List<AnswerPair> answers) {
        return (int) answers.stream().filter(AnswerPair::identical).count();
    }

    private static FidelityFigures.@Nullable Margins margins(
            List<AnswerScore> scores, Function<AnswerScore, AnswerScore.Scored> side) {
        double[] all = scores.stream()
                .flatMapToDouble(score -> Arrays.stream(side.apply(score).margins()))
                .toArray();
        if (all.length == 0) {
            return null;
        }
        return new FidelityFigures.Margins(
                all.length,
                Arrays.stream(all).filter(margin -> margin > 0).count() / (double) all.length,
                AnytimeInterval.mean(all),
                Arrays.stream(all).max().orElseThrow());
    }
}
