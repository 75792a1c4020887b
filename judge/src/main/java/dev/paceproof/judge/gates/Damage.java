package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.TokenChoice;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.stats.PooledMean;
import dev.paceproof.judge.stats.PooledMean.Group;
import dev.paceproof.judge.verdict.DamageFigures;
import dev.paceproof.judge.verdict.DamageFigures.Estimate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures how far a candidate's output lies from the baseline's, for someone who must decide whether that is acceptable. */
public final class Damage {
    private Damage() {}

    public static DamageFigures of(Comparison sides) {
        return new DamageFigures(
                overTokens(sides, margin -> margin > 0 ? 0 : 1, 1),
                overTokens(sides, margin -> margin, Double.POSITIVE_INFINITY),
                divergence(sides),
                accuracy(sides));
    }

    /** An answer that is the same on both sides is not scored, and counts as the baseline's best throughout. */
    private static DamageFigures.@Nullable Measure overTokens(
            Comparison sides, DoubleUnaryOperator ofMargin, double highest) {
        ScoringMethod method = sides.sample().method();
        if (method == null || method == ScoringMethod.TEXT) {
            return null;
        }
        // In a block that is not wholly scored, the identical answers alone would flatter the candidate.
        Set<Integer> unscored =
                sides.sample().unscored().stream().map(AnswerPair::block).collect(Collectors.toSet());
        Function<Function<AnswerScore, AnswerScore.Scored>, @Nullable Estimate> over = side -> estimate(
                GreedyFidelityGate.greedyAnswers(sides).stream()
                        .filter(pair -> !unscored.contains(pair.block()))
                        .map(pair -> {
                            double[] margins = pair.identical()
                                    ? new double[GreedyFidelityGate.sharedTokens(pair)]
                                    : sides.sample()
                                            .score(pair)
                                            .map(side)
                                            .map(AnswerScore.Scored::margins)
                                            .orElse(new double[0]);
                            return new Group(
                                    Arrays.stream(margins).map(ofMargin).reduce(0, Double::sum), margins.length);
                        })
                        .toList(),
                0,
                highest);
        return measure(over.apply(AnswerScore::candidate), over.apply(AnswerScore::baseline));
    }

    private static DamageFigures.@Nullable Measure divergence(Comparison sides) {
        List<Group> candidate = new ArrayList<>();
        List<Group> baseline = new ArrayList<>();
        for (LaunchPair pair : sides.pairs()) {
            pair.answers(Phase.DAMAGE)
                    .forEach(answer -> candidate.add(divergence(answer.baseline(), answer.candidate())));
            for (RequestRecord again : pair.baseline().requests(Phase.DAMAGE_REPEAT)) {
                pair.baseline().requests(Phase.DAMAGE).stream()
                        .filter(first -> first.index() == again.index())
                        .forEach(first -> baseline.add(divergence(first, again)));
            }
        }
        return measure(
                estimate(candidate, 0, Double.POSITIVE_INFINITY), estimate(baseline, 0, Double.POSITIVE_INFINITY));
    }

    /** Over the positions where both answers have the same text behind them: up to the first that differs, and that one. */
    private static Group divergence(RequestRecord baseline, RequestRecord other) {
        List<TokenChoice> own = requireNonNullElse(baseline.choices(), List.of());
        List<TokenChoice> theirs = requireNonNullElse(other.choices(), List.of());
        double sum = 0;
        int count = 0;
        for (int i = 0; i < Math.min(own.size(), theirs.size()); i++) {
            if (own.get(i).top().size() > 1 && theirs.get(i).top().size() > 1) {
                sum += divergence(probabilities(own.get(i)), probabilities(theirs.get(i)));
                count++;
            }
            if (!own.get(i).text().equals(theirs.get(i).text())) {
                break;
            }
        }
        return new Group(sum, count);
    }

    /** The tokens that are not in both lists count as one outcome, so this is never more than the whole divergence. */
    static double divergence(SortedMap<String, Double> baseline, SortedMap<String, Double> other) {
        double sum = 0;
        double rest = 1;
        double otherRest = 1;
        for (Map.Entry<String, Double> token : baseline.entrySet()) {
            Double theirs = other.get(token.getKey());
            if (theirs != null) {
                sum += term(token.getValue(), theirs);
                rest -= token.getValue();
                otherRest -= theirs;
            }
        }
        return Math.max(0, sum + term(rest, otherRest));
    }

    /** The floor is the rounding in an engine's log-probabilities, which can leave nothing for the tokens not listed. */
    private static double term(double baseline, double other) {
        return baseline <= 0 ? 0 : baseline * StrictMath.log(Math.max(baseline, 1e-6) / Math.max(other, 1e-6));
    }

    /** Tokens with the same text, as pieces of characters have, count as one. */
    private static SortedMap<String, Double> probabilities(TokenChoice position) {
        SortedMap<String, Double> byText = new TreeMap<>();
        position.top()
                .forEach(
                        token -> byText.merge(token.text(), StrictMath.exp(Math.min(0, token.logprob())), Double::sum));
        return byText;
    }

    private static DamageFigures.@Nullable Accuracy accuracy(Comparison sides) {
        List<Group> differences = new ArrayList<>();
        int candidatePasses = 0;
        int baselinePasses = 0;
        for (Suite suite : sides.checks().suites()) {
            SuiteRun baseline = new SuiteRun(sides.evidence(), Side.BASELINE, suite);
            SuiteRun candidate = new SuiteRun(sides.evidence(), Side.CANDIDATE, suite);
            for (Task task : suite.kind() == Suite.Kind.QUALITY ? suite.tasks() : List.<Task>of()) {
                if (Stream.of(baseline, candidate).allMatch(side -> side.passes(task) || side.fails(task))) {
                    int own = candidate.passes(task) ? 1 : 0;
                    int theirs = baseline.passes(task) ? 1 : 0;
                    differences.add(new Group(own - theirs, 1));
                    candidatePasses += own;
                    baselinePasses += theirs;
                }
            }
        }
        int tasks = differences.size();
        if (baselinePasses == 0) {
            return null;
        }
        // Agresti and Min's half a task in each of the four outcomes, so that sides which never disagree still get an
        // interval.
        double lost = differences.stream().filter(task -> task.sum() < 0).count() + 0.5;
        double gained = differences.stream().filter(task -> task.sum() > 0).count() + 0.5;
        double centre = (gained - lost) / (tasks + 2);
        double half = 1.96 * Math.sqrt(gained + lost - (gained - lost) * centre) / (tasks + 2);
        return new DamageFigures.Accuracy(
                candidatePasses / (double) tasks,
                baselinePasses / (double) tasks,
                new Estimate(
                        (candidatePasses - baselinePasses) / (double) tasks,
                        List.of(Math.max(-1, centre - half), Math.min(1, centre + half)),
                        tasks));
    }

    private static DamageFigures.@Nullable Measure measure(@Nullable Estimate candidate, @Nullable Estimate baseline) {
        return candidate == null ? null : new DamageFigures.Measure(candidate, baseline);
    }

    private static @Nullable Estimate estimate(List<Group> answers, double lowest, double highest) {
        PooledMean pooled = new PooledMean(answers);
        double mean = pooled.mean();
        return pooled.count() == 0
                ? null
                : new Estimate(
                        mean,
                        pooled.halfWidth().stream()
                                .mapToObj(
                                        half -> List.of(Math.max(lowest, mean - half), Math.min(highest, mean + half)))
                                .findFirst()
                                .orElse(null),
                        pooled.count());
    }
}
