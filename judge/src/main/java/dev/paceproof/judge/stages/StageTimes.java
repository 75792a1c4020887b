package dev.paceproof.judge.stages;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.bench.ServerCounters;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.result.Breakdown;
import dev.paceproof.judge.result.bench.ServerView;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.PairedFigure;
import dev.paceproof.judge.speed.StoppingRule;
import dev.paceproof.judge.stats.AnytimeInterval;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out a {@link Breakdown} from the timed requests that both sides completed, and from the servers' counters. */
public final class StageTimes {
    /** One side's means over some requests of one launch. Decode is NaN where it cannot be measured. */
    private record Means(double queueMs, double ttftMs, double decodeMs) {}

    private record Both(Means baseline, Means candidate) {}

    private final List<LaunchPair> pairs;
    private final StoppingRule rule;

    private StageTimes(List<LaunchPair> pairs, StoppingRule rule) {
        this.pairs = pairs;
        this.rule = rule;
    }

    /** Nothing without pairs, or when a pair has no answer with a first token on both sides. */
    public static Optional<Breakdown> of(List<LaunchPair> pairs, StoppingRule rule) {
        return pairs.isEmpty() ? Optional.empty() : new StageTimes(pairs, rule).breakdown();
    }

    private Optional<Breakdown> breakdown() {
        List<Both> overall = new ArrayList<>();
        Map<String, List<Both>> byTier =
                new TreeMap<>(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
        for (LaunchPair pair : pairs) {
            Map<String, List<Both>> requests = new TreeMap<>();
            pair.answers(Phase.LOAD)
                    .forEach(answer -> times(answer)
                            .ifPresent(both -> requests.computeIfAbsent(
                                            answer.baseline().tier(), _ -> new ArrayList<>())
                                    .add(both)));
            if (requests.isEmpty()) {
                return Optional.empty();
            }
            overall.add(mean(requests.values().stream().flatMap(List::stream).toList()));
            requests.forEach((tier, own) ->
                    byTier.computeIfAbsent(tier, _ -> new ArrayList<>()).add(mean(own)));
        }
        Map<String, Breakdown.Stages> tiers = new LinkedHashMap<>();
        byTier.forEach((tier, own) -> tiers.put(tier, stages(own, List.of())));
        List<PairTimes> serverQueues = IntStream.range(0, pairs.size())
                .mapToObj(i -> new PairTimes(
                        serverQueueMs(pairs.get(i).baseline(), overall.get(i).baseline()),
                        serverQueueMs(pairs.get(i).candidate(), overall.get(i).candidate())))
                .toList();
        return Optional.of(new Breakdown(
                stages(overall, serverQueues.stream().allMatch(StageTimes::known) ? serverQueues : List.of()),
                tiers.size() > 1 ? tiers : Map.of(),
                share(StageTimes::acceptance),
                share(StageTimes::cacheHits)));
    }

    private static Optional<Both> times(AnswerPair answer) {
        int laterTokens = Math.max(0, answer.baseline().outputTokens() - 1);
        Function<RequestRecord, Means> means = request -> new Means(
                Math.max(0, request.sentUs() - request.scheduledUs()) / 1000.0,
                requireNonNullElse(Latencies.ttftMs(request), Double.NaN),
                laterTokens * requireNonNullElse(Latencies.tpotMs(request), Double.NaN));
        return Optional.of(new Both(means.apply(answer.baseline()), means.apply(answer.candidate())))
                .filter(both -> !Double.isNaN(
                        both.baseline().ttftMs() + both.candidate().ttftMs()));
    }

    private static Both mean(List<Both> requests) {
        List<Both> decoded = requests.stream()
                .filter(both -> !Double.isNaN(
                        both.baseline().decodeMs() + both.candidate().decodeMs()))
                .toList();
        Function<Function<Both, Means>, Means> of = side -> new Means(
                requests.stream()
                        .map(side)
                        .mapToDouble(Means::queueMs)
                        .average()
                        .orElseThrow(),
                requests.stream().map(side).mapToDouble(Means::ttftMs).average().orElseThrow(),
                decoded.stream()
                        .map(side)
                        .mapToDouble(Means::decodeMs)
                        .average()
                        .orElse(Double.NaN));
        return new Both(of.apply(Both::baseline), of.apply(Both::candidate));
    }

    /** @param serverQueues one for each pair, or none */
    private Breakdown.Stages stages(List<Both> means, List<PairTimes> serverQueues) {
        BiFunction<ToDoubleFunction<Means>, Integer, List<PairTimes>> stage =
                (figure, queueSign) -> IntStream.range(0, means.size())
                        .mapToObj(i -> {
                            PairTimes queue = serverQueues.isEmpty() ? new PairTimes(0, 0) : serverQueues.get(i);
                            return new PairTimes(
                                    figure.applyAsDouble(means.get(i).baseline()) + queueSign * queue.baseline(),
                                    figure.applyAsDouble(means.get(i).candidate()) + queueSign * queue.candidate());
                        })
                        .toList();
        List<PairTimes> decode = stage.apply(Means::decodeMs, 0);
        return new Breakdown.Stages(
                shift(stage.apply(Means::queueMs, 1)),
                !serverQueues.isEmpty(),
                shift(stage.apply(Means::ttftMs, -1)),
                decode.stream().allMatch(StageTimes::known) ? shift(decode) : null);
    }

    private static boolean known(PairTimes pair) {
        return !Double.isNaN(pair.baseline() + pair.candidate());
    }

    private Breakdown.Shift shift(List<PairTimes> figures) {
        return new Breakdown.Shift(
                AnytimeInterval.mean(
                        figures.stream().mapToDouble(PairTimes::baseline).toArray()),
                AnytimeInterval.mean(
                        figures.stream().mapToDouble(PairTimes::candidate).toArray()),
                AnytimeInterval.of(figures.stream()
                                .mapToDouble(pair -> pair.candidate() - pair.baseline())
                                .toArray())
                        .map(ends -> List.of(ends.low(), ends.high()))
                        .orElse(null),
                PairedFigure.of(figures.stream().map(Optional::of).toList(), rule)
                        .orElse(null));
    }

    /** Null too where it is zero throughout, and so says nothing. */
    private Breakdown.@Nullable Shift share(ToDoubleFunction<Launch> figure) {
        List<PairTimes> shares = pairs.stream()
                .map(pair ->
                        new PairTimes(figure.applyAsDouble(pair.baseline()), figure.applyAsDouble(pair.candidate())))
                .toList();
        return shares.stream().allMatch(StageTimes::known)
                        && shares.stream().anyMatch(pair -> pair.baseline() + pair.candidate() > 0)
                ? shift(shares)
                : null;
    }

    private static Optional<ServerView> server(Launch launch) {
        return Optional.ofNullable(ServerCounters.view(
                requireNonNull(launch.record().phases().get(Phase.LOAD)).serverCounters(),
                launch.requests(Phase.LOAD).stream()
                        .filter(RequestRecord::completed)
                        .count(),
                launch.record().capabilities(),
                2));
    }

    /** A server that times only its prefill has queued a request for the rest of the time to its first token. */
    private static double serverQueueMs(Launch launch, Means client) {
        return server(launch)
                .map(view -> view.queueMs() != null
                        ? view.queueMs()
                        : view.prefillMs() == null ? Double.NaN : client.ttftMs() - view.prefillMs())
                .map(ms -> Math.clamp(ms, 0, client.ttftMs()))
                .orElse(Double.NaN);
    }

    /** A server that has counters and none for drafts made no drafts. */
    private static double acceptance(Launch launch) {
        return server(launch)
                .map(view -> requireNonNullElse(view.speculativeAcceptance(), 0.0))
                .orElse(Double.NaN);
    }

    private static double cacheHits(Launch launch) {
        List<RequestRecord> requests = launch.requests(Phase.LOAD).stream()
                .filter(RequestRecord::completed)
                .toList();
        return requests.stream().anyMatch(request -> request.cachedTokens() != null)
                ? requests.stream()
                                .mapToDouble(request -> requireNonNullElse(request.cachedTokens(), 0))
                                .sum()
                        / Math.max(
                                1,
                                requests.stream()
                                        .mapToDouble(request -> requireNonNullElse(request.inputTokens(), 0))
                                        .sum())
                : server(launch).map(ServerView::cacheHitShare).orElse(Double.NaN);
    }
}
