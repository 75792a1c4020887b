package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.ScoredSample;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.verdict.FidelityFigures;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.Untested;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.BinomialDistribution;

/**
 * Holds the tokens that the candidate wrote greedily under load to the baseline's log-probabilities. Under a sampled
 * workload those are its greedy repeats, and the sampled answers are another gate's.
 *
 * <p>An answer is suspect when its mean margin is well above that of the baseline's own answer, and a bet on the run of
 * suspects fails the gate, as in {@link FidelityGate}. Three things are added. The allowance grows with the noise of the
 * baseline against itself, since a mixture of experts does not replay its own answers. A pass needs scored tokens, and
 * not only answers, so that a scorer which stops early cannot pass anything. And a pass needs a share of suspects that an
 * honest engine could have: a bet that has not yet been lost is no evidence of a sound candidate.
 *
 * <p>The bet's bound of 1 in 200 holds while an honest answer is suspect at most one time in seven. A candidate whose
 * noise is like the baseline's exceeds twice the mean noise about that often at worst, and far less with the other terms.
 */
final class GreedyFidelityGate {
    static final GateRule RULE = GateRule.single(
                    GateId.FIDELITY, GateRule.Need.PASS, sides -> Optional.of(new GreedyFidelityGate(sides).judge()))
            .scoring((_, pair) -> pair.answers(Phase.GREEDY_LOAD));

    private static final double ROUNDING_ALLOWANCE = 0.01;
    private static final int LARGE_MARGINS_THAT_FAIL = 3;

    /** A baseline this far from its own answers is not being scored as it generated, and would excuse anything. */
    private static final double MOST_NOISE = 0.25;

    private static final double LEAST_SHARE_SCORED = 0.25;

    private final Comparison sides;
    private final Policy policy;
    private final ScoredSample sample;
    private final List<AnswerPair> answers;

    /** Those that differ from the baseline's, and have margins on both sides. */
    private final List<AnswerPair> scored;

    /** The mean margin of the baseline's own answers. */
    private final double noise;

    private GreedyFidelityGate(Comparison sides) {
        this.sides = sides;
        policy = sides.policy();
        sample = sides.sample();
        answers = greedyAnswers(sides);
        scored = answers.stream()
                .filter(pair -> sample.score(pair)
                        .filter(score -> score.candidate().margins().length > 0
                                && score.baseline().margins().length > 0)
                        .isPresent())
                .toList();
        noise = scored.isEmpty()
                ? 0
                : AnytimeInterval.mean(scored.stream()
                        .mapToDouble(
                                pair -> MarginFigures.cappedMean(score(pair).baseline()))
                        .toArray());
    }

    /** The greedy answers under load that were chosen without a look at their text. */
    static List<AnswerPair> greedyAnswers(Comparison sides) {
        return sides.sample().sampled()
                ? sides.pairs().stream()
                        .flatMap(pair -> pair.answers(Phase.GREEDY_LOAD).stream())
                        .toList()
                : sides.sample().answers();
    }

    /** How many tokens an answer that is the same on both sides has shown to agree. */
    static int sharedTokens(AnswerPair identical) {
        return identical.baseline().outputChars() == 0
                ? 0
                : identical.baseline().outputTokens();
    }

    /** Whether so many suspects are too many for an engine that is honest at this rate, though no bet has been lost yet. */
    static boolean tooManyToPass(int suspects, int answers, double honestRate) {
        return suspects > 1
                && (suspects > Math.max(0.5, 1.5 * honestRate) * answers
                        || BinomialDistribution.of(answers, honestRate).survivalProbability(suspects - 1) < 0.005);
    }

    private Gate judge() {
        boolean exact = policy.fidelity() == Policy.Fidelity.EXACT;
        Gate gate = exact || sample.method() == ScoringMethod.TEXT ? byText(exact) : byMargins();
        if (!gate.hasPassed()) {
            return gate;
        }
        int longest = answers.stream()
                .mapToInt(pair -> requireNonNullElse(pair.baseline().inputTokens(), 0))
                .max()
                .orElse(0);
        return AfterReasoning.noted(
                sides,
                gate.covering("greedy answers under load"
                        + (longest == 0 ? "" : " (" + Format.count((long) longest) + " tokens in)")));
    }

    private Gate byText(boolean exact) {
        List<AnswerPair> compared = sample.sampled() ? answers : sides.answersUnderLoad();
        Gate gate = FidelityGate.withoutMargins(policy, compared, sample, GatesOfJudge1.baselineIsSteady(sides));
        long tokens =
                compared.stream().mapToLong(GreedyFidelityGate::sharedTokens).sum();
        if (gate.hasPassed()) {
            int suspects = requireNonNull(gate.fidelity()).suspectAnswers();
            if (tokens < policy.minScoredAnswers()) {
                gate = gate.as(tooFewTokens(tokens, policy.minScoredAnswers()));
            } else if (tooManyToPass(
                    suspects, compared.size(), policy.fidelity() == Policy.Fidelity.LOSSY ? 0.5 : 1.0 / 7)) {
                gate = gate.as(unsettled(suspects, compared.size()));
            } else if (!exact) {
                gate = gate.leaving(
                        Untested.Behaviour.MARGINS,
                        "The baseline offers no log-probabilities to score with, so only texts were compared, which shows only gross damage.");
            }
        }
        return gate.examining(tokens, Gate.Unit.TOKENS);
    }

    private Gate byMargins() {
        List<AnswerPair> identical =
                answers.stream().filter(AnswerPair::identical).toList();
        List<AnswerPair> compared = answers.stream()
                .filter(pair -> pair.identical() || scored.contains(pair))
                .toList();
        int suspects = (int) scored.stream().filter(this::suspect).count();
        double peak = FidelityGate.SUSPECTS.peak(compared.stream()
                .map(pair -> !pair.identical() && suspect(pair))
                .toList());
        Optional<AnswerPair> damaged = Stream.concat(answers.stream(), sample.extras().stream())
                .filter(this::damaged)
                .findFirst();
        Optional<AnswerPair> worst = damaged.filter(_ -> peak < FidelityGate.SUSPECTS.threshold())
                .or(() -> scored.stream()
                        .max(Comparator.comparingDouble(
                                pair -> MarginFigures.cappedMean(score(pair).candidate()))));
        long tokens =
                identical.stream().mapToLong(GreedyFidelityGate::sharedTokens).sum()
                        + scored.stream()
                                .mapToLong(pair -> score(pair).candidate().margins().length)
                                .sum();
        String allowed = policy.fidelity() == Policy.Fidelity.LOSSY ? "the lossy budget allows" : "rounding explains";
        Gate gate;
        if (peak >= FidelityGate.SUSPECTS.threshold()) {
            gate = Gate.failed(
                    suspects + " of " + Format.counted(compared.size(), "scored answer")
                            + " are further from the baseline's likeliest tokens than " + allowed + ".",
                    worst.orElseThrow().divergence());
        } else if (damaged.isPresent()) {
            gate = Gate.failed(
                    "An answer has " + largeMargins(score(damaged.get()).candidate())
                            + " tokens that the baseline finds very unlikely (a margin above "
                            + (int) MarginTolerance.largeMargin(policy)
                            + "), where the baseline's own answer has none.",
                    damaged.get().divergence());
        } else {
            gate = whyNoPass(tokens, suspects, compared.size())
                    .orElseGet(() -> Gate.passed(identical.size() + " of " + Format.counted(compared.size(), "answer")
                            + " are identical to the baseline's, and "
                            + (suspects == 0
                                    ? "none differs more than usual."
                                    : suspects + (suspects == 1 ? " differs" : " differ")
                                            + " more than usual, which is within noise.")));
        }
        List<AnswerScore> scores = scored.stream().map(this::score).toList();
        return gate.with(new FidelityFigures(
                        policy.fidelity(),
                        sample.method(),
                        compared.size(),
                        identical.size(),
                        suspects,
                        peak,
                        MarginFigures.of(scores, AnswerScore::baseline),
                        MarginFigures.of(scores, AnswerScore::candidate),
                        worst.map(pair -> new FidelityFigures.Excerpt(
                                        pair.source(), score(pair).candidate().excerpt()))
                                .orElse(null)))
                .examining(tokens, Gate.Unit.TOKENS);
    }

    private Optional<Gate> whyNoPass(long tokens, int suspects, int compared) {
        long needed = Math.max(policy.minScoredAnswers(), (long) (LEAST_SHARE_SCORED
                * answers.stream().mapToLong(GreedyFidelityGate::sharedTokens).sum()));
        if (!sample.unscored().isEmpty()) {
            return Optional.of(
                    Gate.notRun(Format.counted(sample.unscored().size(), "answer") + " had yet to be scored."));
        }
        if (answers.size() < policy.minScoredAnswers()) {
            return Optional.of(Gate.notRun("Only " + answers.size() + " of the "
                    + Format.counted(policy.minScoredAnswers(), "answer") + " that a pass needs were compared."));
        }
        if (tokens < needed) {
            return Optional.of(tooFewTokens(tokens, needed));
        }
        if (noise > MOST_NOISE && 2 * scored.size() > compared) {
            return Optional.of(
                    Gate.notRun(
                            "The baseline's own answers lie far from its best tokens, by a mean margin of "
                                    + Format.number(noise)
                                    + ", so margins cannot tell a damaged candidate. Make the baseline decode greedily, with no penalty of its own."));
        }
        return tooManyToPass(suspects, compared, 1.0 / 7)
                ? Optional.of(unsettled(suspects, compared))
                : Optional.empty();
    }

    private static Gate tooFewTokens(long tokens, long needed) {
        return Gate.notRun("Only " + Format.count(tokens) + " of the " + Format.count(needed)
                + " tokens that a pass needs could be compared with the baseline's.");
    }

    static Gate unsettled(int suspects, int answers) {
        return Gate.notRun(
                suspects + " of " + Format.counted(answers, "answer")
                        + " differ from the baseline's more than usual: too many to pass, and too few to be sure of a fault. Compare more answers.");
    }

    private AnswerScore score(AnswerPair pair) {
        return sample.score(pair).orElseThrow();
    }

    private boolean suspect(AnswerPair pair) {
        return MarginFigures.cappedMean(score(pair).candidate())
                > 2 * MarginFigures.cappedMean(score(pair).baseline())
                        + 2 * Math.min(noise, MOST_NOISE)
                        + ROUNDING_ALLOWANCE
                        + policy.lossyBudget();
    }

    private boolean damaged(AnswerPair pair) {
        return sample.score(pair)
                .filter(score -> largeMargins(score.candidate()) >= LARGE_MARGINS_THAT_FAIL
                        && largeMargins(score.baseline()) == 0)
                .isPresent();
    }

    private long largeMargins(AnswerScore.Scored answer) {
        return Arrays.stream(answer.margins())
                .filter(margin -> margin > MarginTolerance.largeMargin(policy))
                .count();
    }
}
