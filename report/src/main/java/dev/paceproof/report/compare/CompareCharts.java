package dev.paceproof.report.compare;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.GateNames;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.PairResult;
import dev.paceproof.report.chart.Chart;
import dev.paceproof.report.chart.DistributionCharts;
import dev.paceproof.report.gates.MarginParts;
import dev.paceproof.report.trial.TrialParts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The charts of a comparison. */
final class CompareCharts {
    private CompareCharts() {}

    static List<Chart> of(CompareResult result, Judgement judgement) {
        if (result.pairResults().isEmpty()) {
            return List.of();
        }
        return Stream.of(
                        List.of(pairs(result), interval(result, judgement.policy())),
                        DistributionCharts.of(judgement.timedLoad()),
                        RequestTimelines.of(judgement.pairs().get(result.pairs() - 1)),
                        MarginParts.byPosition(requireNonNull(result.gates().get(GateNames.FIDELITY))))
                .flatMap(List::stream)
                .toList();
    }

    private static Chart pairs(CompareResult result) {
        return new Chart(
                "The pairs",
                "Each dot is one launch, at equal work. Lower is faster.",
                "pair",
                TrialParts.primaryLabel(result.primaryMetric()),
                true,
                List.of(
                        new Chart.Series(
                                Side.BASELINE, Chart.Mark.LINE_WITH_DOTS, 0, points(result, PairResult::baseline)),
                        new Chart.Series(
                                Side.CANDIDATE, Chart.Mark.LINE_WITH_DOTS, 1, points(result, PairResult::candidate))),
                List.of(new Chart.Guide("", 0)));
    }

    private static Chart interval(CompareResult result, Policy policy) {
        List<Chart.Point> band = new ArrayList<>();
        for (int i = 0; i < result.pairs(); i++) {
            List<Double> interval = result.pairResults().get(i).runningInterval();
            if (interval != null) {
                band.add(new Chart.Point(i + 1, 100 * interval.getFirst(), 100 * interval.getLast(), ""));
            }
        }
        Chart.Guide bar = policy.require() == Policy.Requirement.NOT_SLOWER
                ? new Chart.Guide("tolerance, -" + Format.percent(policy.tolerance()), -100 * policy.tolerance())
                : new Chart.Guide("minimum gain, " + Format.percent(policy.minGain()), 100 * policy.minGain());
        return new Chart(
                "The narrowing interval",
                "The first pairs give no interval. To pass, all of it must clear the dashed line.",
                "pairs so far",
                "score: % less time",
                true,
                List.of(
                        new Chart.Series("95% interval", Chart.Mark.BAND, 1, band),
                        new Chart.Series(
                                "score so far", Chart.Mark.LINE, 1, points(result, pair -> 100 * pair.runningScore())),
                        new Chart.Series("each pair", Chart.Mark.DOTS, 2, points(result, pair -> 100 * pair.score()))),
                List.of(bar));
    }

    private static List<Chart.Point> points(CompareResult result, ToDoubleFunction<PairResult> height) {
        return IntStream.range(0, result.pairs())
                .mapToObj(i -> {
                    PairResult pair = result.pairResults().get(i);
                    double y = height.applyAsDouble(pair);
                    return Chart.Point.at(
                            i + 1, y, "pair " + (i + 1) + ", " + pair.first() + " first: " + Format.number(y));
                })
                .toList();
    }
}
