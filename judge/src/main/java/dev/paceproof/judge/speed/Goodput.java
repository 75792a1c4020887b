package dev.paceproof.judge.speed;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.LoadSteps;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.stats.Summary;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The most requests a second that a launch served within the latency ceilings, in any step of its load search. A step keeps
 * the ceilings when none of its requests failed, and in each tier its p99 lies at or under them.
 */
public final class Goodput {
    /** The slots are the concurrency at which it was reached. */
    public record Best(int slots, double requestsPerS) {}

    private Goodput() {}

    public static Optional<Best> of(Launch launch, Ceilings ceilings) {
        return launch.requests(Phase.LOAD_SEARCH).stream()
                .collect(Collectors.groupingBy(LoadSteps::slotsOf, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .filter(step -> keeps(step.getValue(), ceilings))
                .map(step -> new Best(step.getKey(), requestsPerS(step.getValue())))
                .max(Comparator.comparingDouble(Best::requestsPerS));
    }

    public static boolean keeps(List<RequestRecord> step, Ceilings ceilings) {
        return !step.isEmpty()
                && step.stream().allMatch(RequestRecord::completed)
                && step.stream().collect(Collectors.groupingBy(RequestRecord::tier)).entrySet().stream()
                        .allMatch(tier -> {
                            Measures measures = Measures.of(tier.getValue().stream());
                            Ceilings.Latency limits = ceilings.of(tier.getKey());
                            return under(measures.get(Metric.TTFT_MS).summary(), limits.ttftP99Ms())
                                    && under(measures.get(Metric.ITL_MS).summary(), limits.itlP99Ms());
                        });
    }

    private static boolean under(@Nullable Summary measured, @Nullable Double limitMs) {
        return limitMs == null || (measured != null && measured.p99() <= limitMs);
    }

    public static double requestsPerS(List<RequestRecord> step) {
        return step.size()
                * 1e6
                / Math.max(
                        1, step.stream().mapToLong(RequestRecord::endedUs).max().orElse(0));
    }

    /** Shorter answers would raise a goodput, so the candidate's is lowered by the share of tokens that it left out under the timed load. */
    static Optional<PairTimes> times(LaunchPair pair, Ceilings ceilings) {
        List<AnswerPair> answers = pair.answers(Phase.LOAD);
        double shortfall = Math.max(
                1,
                answers.stream()
                                .mapToDouble(answer -> answer.baseline().outputTokens())
                                .sum()
                        / Math.max(
                                1,
                                answers.stream()
                                        .mapToDouble(
                                                answer -> answer.candidate().outputTokens())
                                        .sum()));
        return of(pair.baseline(), ceilings)
                .flatMap(baseline -> of(pair.candidate(), ceilings)
                        .map(candidate -> new PairTimes(
                                1000 / baseline.requestsPerS(), shortfall * 1000 / candidate.requestsPerS())));
    }
}
