package dev.paceproof.judge.speed;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.stats.Summary;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A pair's times as if the candidate had written as many tokens as the baseline, request by request.
 *
 * <p>A longer answer is cut at the baseline's count. A shorter one is charged for what is missing at the slower of the
 * two sides' paces, so stopping early never earns credit. The time to finish the workload is scaled by the same
 * factor as the sum of the requests' times.
 */
public final class EqualWork {
    private EqualWork() {}

    /** Nothing when the metric cannot be measured on these requests, such as time per token on one token. */
    public static Optional<PairTimes> times(LaunchPair pair, Policy.PrimaryMetric metric) {
        List<AnswerPair> answers = pair.answers(Phase.LOAD);
        Optional<PairTimes> times = switch (metric) {
            case DURATION_S ->
                Optional.of(new PairTimes(seconds(pair.baseline()), seconds(pair.candidate()) * workFactor(answers)));
            case E2E_FROM_SCHEDULE_MS ->
                means(answers, Latencies::e2eFromScheduleMs).map(mean -> scaled(mean, workFactor(answers)));
            case E2E_MS -> means(answers, Latencies::e2eMs).map(mean -> scaled(mean, workFactor(answers)));
            case WEIGHTED_TIERS -> relative(answers, EqualWork::byTiers);
            case MEDIAN_REQUEST ->
                relative(
                        answers,
                        all -> requireNonNull(Summary.medianOf(all.stream().map(one -> ratio(List.of(one))))));
            case TTFT_MS -> means(answers, Latencies::ttftMs);
            case TPOT_MS -> means(answers, Latencies::tpotMs);
            case JOULES_PER_TOKEN, COST_PER_MILLION_TOKENS, GOODPUT -> Optional.empty();
        };
        return times.filter(both -> !answers.isEmpty() && both.baseline() > 0 && both.candidate() > 0)
                .map(both -> penalised(both, pair));
    }

    /** A failed request is charged twice its share of the slower side's time, so that dropping one never pays. */
    private static PairTimes penalised(PairTimes times, LaunchPair pair) {
        Set<Long> failed = pair.candidate().requests(Phase.LOAD).stream()
                .filter(request -> !request.completed())
                .map(RequestRecord::index)
                .collect(Collectors.toSet());
        if (failed.isEmpty()) {
            return times;
        }
        List<RequestRecord> asked = pair.baseline().requests(Phase.LOAD);
        double share = Math.max(
                failed.size() / (double) pair.candidate().requests(Phase.LOAD).size(),
                asked.stream()
                                .filter(request -> failed.contains(request.index()))
                                .mapToDouble(Latencies::e2eMs)
                                .sum()
                        / asked.stream().mapToDouble(Latencies::e2eMs).sum());
        return new PairTimes(
                times.baseline(), times.candidate() + 2 * share * Math.max(times.baseline(), times.candidate()));
    }

    /** The baseline's mean time, and that multiplied by a ratio. Times count from when a request was due. */
    private static Optional<PairTimes> relative(List<AnswerPair> answers, ToDoubleFunction<List<AnswerPair>> ratio) {
        return means(answers, Latencies::e2eFromScheduleMs)
                .map(mean -> new PairTimes(mean.baseline(), mean.baseline() * ratio.applyAsDouble(answers)));
    }

    private static double byTiers(List<AnswerPair> answers) {
        return answers.stream()
                        .collect(Collectors.groupingBy(
                                pair -> pair.baseline().tier(), TreeMap::new, Collectors.toList()))
                        .values()
                        .stream()
                        .mapToDouble(tier -> tier.size() * ratio(tier))
                        .sum()
                / answers.size();
    }

    private static double ratio(List<AnswerPair> answers) {
        PairTimes mean = means(answers, Latencies::e2eFromScheduleMs).orElseThrow();
        return mean.candidate() * workFactor(answers) / mean.baseline();
    }

    private static PairTimes scaled(PairTimes times, double factor) {
        return new PairTimes(times.baseline(), times.candidate() * factor);
    }

    private static double seconds(Launch launch) {
        return requireNonNull(launch.record().phases().get(Phase.LOAD)).durationUs() / 1e6;
    }

    /** Over the requests for which both sides have a value. */
    private static Optional<PairTimes> means(
            List<AnswerPair> answers, Function<RequestRecord, @Nullable Double> metric) {
        double baseline = 0;
        double candidate = 0;
        int count = 0;
        for (AnswerPair pair : answers) {
            Double own = metric.apply(pair.baseline());
            Double other = metric.apply(pair.candidate());
            if (own != null && other != null) {
                baseline += own;
                candidate += other;
                count++;
            }
        }
        return count == 0 ? Optional.empty() : Optional.of(new PairTimes(baseline / count, candidate / count));
    }

    private static double workFactor(List<AnswerPair> answers) {
        double measured = 0;
        double equal = 0;
        for (AnswerPair pair : answers) {
            measured += Latencies.e2eMs(pair.candidate());
            equal += candidateMs(pair.baseline(), pair.candidate());
        }
        return equal / measured;
    }

    /** The time that the candidate would have taken to write as many tokens as the baseline. */
    public static double candidateMs(RequestRecord baseline, RequestRecord candidate) {
        int wanted = baseline.outputTokens();
        int written = candidate.outputTokens();
        if (written >= wanted) {
            return Latencies.e2eMs(candidate) - msAfter(candidate, wanted);
        }
        Double ownPaceMs = Latencies.tpotMs(candidate);
        Double baselinePaceMs = Latencies.tpotMs(baseline);
        // An answer that came in one piece shows no pace, so the candidate's whole time is shared among its tokens.
        double paceMs = ownPaceMs != null ? ownPaceMs : Latencies.e2eMs(candidate) / Math.max(1, written);
        double baselineMs = baselinePaceMs != null && written > 0
                ? msAfter(baseline, written)
                : Latencies.e2eMs(baseline) * (wanted - written) / wanted;
        return Latencies.e2eMs(candidate) + Math.max(paceMs * (wanted - written), baselineMs);
    }

    /** The time from the chunk that brought an answer to this many tokens until its last chunk. */
    private static double msAfter(RequestRecord answer, int tokens) {
        Chunks chunks = answer.chunks();
        if (tokens >= answer.outputTokens() || chunks.count() == 0) {
            return 0;
        }
        long reachedUs = 0;
        int seen = 0;
        for (int i = 0; i < chunks.count() && (seen < tokens || i == 0); i++) {
            seen += chunks.tokens()[i];
            reachedUs = chunks.atUs()[i];
        }
        return (chunks.atUs()[chunks.count() - 1] - reachedUs) / 1000.0;
    }
}
