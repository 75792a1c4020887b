package dev.paceproof.judge.gates;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.ScoredSample;
import dev.paceproof.judge.stats.Bet;
import dev.paceproof.judge.verdict.FidelityFigures;
import dev.paceproof.judge.verdict.Gate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Holds the tokens that the candidate wrote under load to the baseline's log-probabilities.
 *
 * <p>Rounding moves near-ties, so an honest engine's margins are small but not zero. Each answer is therefore
 * measured against the baseline's own answer to the same prompt, and only a run of suspect answers, or one that is
 * plainly damaged, fails. The idea of the margin is Token-DiFR's (arXiv 2511.20621).
 */
final class FidelityGate {
    /** Fair while honest answers are suspect at most one time in seven. */
    static final Bet SUSPECTS = new Bet(2.5, 0.75, 200);

    /** With only text to go by, a quantized model may part at the first token as often as one time in two. */
    static final Bet LOSSY_TEXT = new Bet(1.5, 0.5, 200);

    /** A sign test in each direction: of two sampled answers, an honest candidate's has the higher margins half the time. */
    private static final Bet SAMPLED = new Bet(1.6, 0.4, 400);

    private static final double ROUNDING_ALLOWANCE = 0.01;
    private static final int LARGE_MARGINS_THAT_FAIL = 3;

    private final Policy policy;
    private final ScoredSample sample;

    private FidelityGate(Policy policy, ScoredSample sample) {
        this.policy = policy;
        this.sample = sample;
    }

    /** The answers are all those given under load. Without a steady baseline, texts alone show nothing. */
    static Gate judge(Policy policy, List<AnswerPair> answers, ScoredSample sample, boolean steadyBaseline) {
        FidelityGate gate = new FidelityGate(policy, sample);
        boolean exact = policy.fidelity() == Policy.Fidelity.EXACT;
        if (!exact && sample.method() != ScoringMethod.TEXT) {
            return gate.byMargins();
        }
        if (sample.sampled()) {
            return Gate.notRun(
                    "The baseline offers nothing to score with, and sampled texts cannot be compared. Compare at a temperature of 0.");
        }
        return withoutMargins(policy, answers, sample, steadyBaseline);
    }

    /** For greedy answers, under {@code exact} or on a baseline that cannot score. */
    static Gate withoutMargins(Policy policy, List<AnswerPair> answers, ScoredSample sample, boolean steadyBaseline) {
        FidelityGate gate = new FidelityGate(policy, sample);
        boolean exact = policy.fidelity() == Policy.Fidelity.EXACT;
        if (!steadyBaseline) {
            return Gate.notRun(
                    "The baseline answers the same prompt differently each time, so texts cannot be compared. Make it decode greedily.");
        }
        return exact ? gate.exactly(answers) : gate.byText(answers);
    }

    /** Whether the unscored answers look so damaged that scoring them is a better use of a launch than another pair. */
    static boolean worthScoringNow(Policy policy, ScoredSample sample) {
        List<AnswerPair> unscored = sample.unscored().stream()
                .filter(pair -> !sample.extras().contains(pair))
                .toList();
        long parted = unscored.stream().filter(AnswerPair::partsAtFirstToken).count();
        return policy.fidelity() == Policy.Fidelity.NUMERICAL
                && !sample.sampled()
                && parted >= 3
                && 2 * parted > unscored.size();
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
                + " diverge from the baseline's at their first token";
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
                null,
                null));
    }

    private Gate byMargins() {
        List<AnswerPair> answers = sample.answers().stream()
                .filter(pair -> pair.identical() || sample.score(pair).isPresent())
                .toList();
        List<AnswerPair> scored =
                answers.stream().filter(pair -> sample.score(pair).isPresent()).toList();
        List<AnswerScore> scores =
                scored.stream().flatMap(pair -> sample.score(pair).stream()).toList();
        List<AnswerPair> suspects = answers.stream().filter(this::suspect).toList();
        Bet bet = sample.sampled() ? SAMPLED : SUSPECTS;
        double peak = bet.peak((sample.sampled() ? scored : answers)
                .stream().map(this::suspect).toList());
        Optional<AnswerPair> damaged = Stream.concat(answers.stream(), sample.extras().stream())
                .filter(this::damaged)
                .findFirst();
        Optional<AnswerPair> worst = Stream.concat(scored.stream(), damaged.stream())
                .max(Comparator.comparingDouble(pair -> MarginFigures.cappedMean(candidate(pair))));
        String count = suspects.size() + " of " + Format.counted(answers.size(), "scored answer");
        Gate gate;
        if (peak >= bet.threshold()) {
            gate = Gate.failed(
                    count + " are further from the baseline's likeliest tokens than " + allowance() + ".",
                    worst.orElseThrow().divergence());
        } else if (damaged.isPresent()) {
            worst = damaged;
            gate = Gate.failed(
                    "An answer has " + largeMargins(candidate(damaged.get()))
                            + " tokens that the baseline finds very unlikely (a margin above "
                            + (int) MarginTolerance.largeMargin(policy)
                            + "), where the baseline's own answer has none.",
                    damaged.get().divergence());
        } else if (sample.sampled()
                && SAMPLED.fails(
                        scores.stream().map(FidelityGate::nearerToGreedy).toList())) {
            gate = Gate.failed(
                    "The candidate samples at a lower temperature than it was asked to: "
                            + scores.stream()
                                    .filter(FidelityGate::nearerToGreedy)
                                    .count() + " of " + Format.counted(scores.size(), "answer")
                            + " keep closer to the best tokens than the baseline's own.",
                    null);
        } else if (!sample.unscored().isEmpty()) {
            gate = Gate.notRun(Format.counted(sample.unscored().size(), "answer") + " had yet to be scored.");
        } else {
            gate = passIfEnough(
                    answers.size(),
                    count + " differ more than usual, which " + allowance() + "; " + identical(answers)
                            + " are the baseline's own.");
        }
        return gate.with(new FidelityFigures(
                policy.fidelity(),
                sample.method(),
                answers.size(),
                identical(answers),
                suspects.size(),
                peak,
                MarginFigures.of(scores, AnswerScore::baseline),
                MarginFigures.of(scores, AnswerScore::candidate),
                worst.map(pair -> new FidelityFigures.Excerpt(
                                pair.source(), candidate(pair).excerpt()))
                        .orElse(null)));
    }

    private AnswerScore.Scored candidate(AnswerPair pair) {
        return sample.score(pair).orElseThrow().candidate();
    }

    private static boolean nearerToGreedy(AnswerScore score) {
        return MarginFigures.cappedMean(score.candidate()) < MarginFigures.cappedMean(score.baseline());
    }

    private String allowance() {
        return policy.fidelity() == Policy.Fidelity.LOSSY
                ? "the lossy budget allows"
                : sample.sampled() ? "chance explains" : "rounding explains";
    }

    private boolean suspect(AnswerPair pair) {
        double factor = sample.sampled() ? 1 : 2;
        double allowance = (sample.sampled() ? 0 : ROUNDING_ALLOWANCE) + policy.lossyBudget();
        return sample.score(pair)
                .filter(score -> MarginFigures.cappedMean(score.candidate())
                        > factor * MarginFigures.cappedMean(score.baseline()) + allowance)
                .isPresent();
    }

    private boolean damaged(AnswerPair pair) {
        return !sample.sampled()
                && sample.score(pair)
                        .filter(score -> largeMargins(score.candidate()) >= LARGE_MARGINS_THAT_FAIL
                                && largeMargins(score.baseline()) == 0)
                        .isPresent();
    }

    private long largeMargins(AnswerScore.Scored answer) {
        return Arrays.stream(answer.margins())
                .filter(margin -> margin > MarginTolerance.largeMargin(policy))
                .count();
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
}
