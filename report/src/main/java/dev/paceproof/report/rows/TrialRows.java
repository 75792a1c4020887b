package dev.paceproof.report.rows;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.bench.BenchEvidence;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.speed.Efficiency;
import dev.paceproof.judge.speed.PairTimes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The pairs and the timed requests of any job that launches sides. */
public final class TrialRows {
    private record Pair(String side, int number, LaunchPair launches, PairTimes times, TrialEvidence two) {
        @Nullable
        Double figure(Policy.PrimaryMetric metric, ToDoubleFunction<PairTimes> ofSide) {
            return Efficiency.times(launches, metric, two.spec())
                    .map(ofSide::applyAsDouble)
                    .orElse(null);
        }
    }

    /** @param pair which of its side's pairs it is in; null outside a pair, and in a block that was set aside */
    private record Request(String side, @Nullable Integer pair, Attempt attempt, Launch launch, RequestRecord record) {}

    private TrialRows() {}

    /** Each side's pairs with the baseline, at equal work, as the verdict counts them. */
    public static Rows<?> pairs(TrialEvidence evidence) {
        List<Column<Pair>> columns = new ArrayList<>(List.of(
                new Column<>("side", Pair::side),
                new Column<>("pair", Pair::number),
                new Column<>("block", pair -> pair.launches().block()),
                new Column<>("first", pair -> pair.launches().first()),
                new Column<>(
                        "metric", pair -> Json.word(pair.two().spec().policy().primaryMetric())),
                new Column<>("baseline", pair -> pair.times().baseline()),
                new Column<>("candidate", pair -> pair.times().candidate()),
                new Column<>("score", pair -> PairTimes.score(pair.times().logRatio()))));
        for (Policy.PrimaryMetric metric : List.of(
                Policy.PrimaryMetric.TTFT_MS,
                Policy.PrimaryMetric.TPOT_MS,
                Policy.PrimaryMetric.JOULES_PER_TOKEN,
                Policy.PrimaryMetric.COST_PER_MILLION_TOKENS)) {
            columns.add(
                    new Column<>("baseline_" + Json.word(metric), pair -> pair.figure(metric, PairTimes::baseline)));
            columns.add(
                    new Column<>("candidate_" + Json.word(metric), pair -> pair.figure(metric, PairTimes::candidate)));
        }
        return new Rows<>(
                columns,
                sink -> evidence.spec().sides().stream().skip(1).forEach(side -> {
                    Judgement judgement = Judgement.of(
                            evidence.spec().plan() instanceof JobPlan.Compare
                                    ? evidence
                                    : new TwoSides(evidence, evidence.spec().baselineName(), side.name()).compared());
                    for (int i = 0; i < judgement.times().size(); i++) {
                        sink.accept(new Pair(
                                side.name(),
                                i + 1,
                                judgement.pairs().get(i),
                                judgement.times().get(i),
                                judgement.evidence()));
                    }
                }));
    }

    /** Those of every block that closed. */
    public static Rows<?> requests(TrialEvidence evidence) {
        List<Column<Request>> columns = new ArrayList<>(List.of(
                new Column<>("side", Request::side),
                new Column<>("pair", Request::pair),
                new Column<>("block", request -> request.attempt().block()),
                new Column<>(
                        "purpose",
                        request -> request.attempt().setAside()
                                ? "set_aside"
                                : Json.word(requireNonNullElse(
                                        request.launch().record().purpose(), Purpose.PAIR)))));
        RequestColumns.ALL.forEach(column -> columns.add(column.of(Request::record)));
        return new Rows<>(columns, sink -> {
            Map<String, Integer> pairs = new HashMap<>();
            evidence.attempts().stream()
                    .filter(Attempt::closed)
                    .forEach(attempt -> attempt.launches().forEach(launch -> {
                        Integer pair = requireNonNull(attempt.closing()).paired()
                                ? pairs.merge(launch.side(), 1, Integer::sum)
                                : null;
                        launch.requests(Phase.LOAD)
                                .forEach(request ->
                                        sink.accept(new Request(launch.side(), pair, attempt, launch, request)));
                    }));
        });
    }

    /** A bench has one side, and no pairs. */
    public static Rows<?> requests(BenchEvidence evidence) {
        record Sent(@Nullable Double load, RequestRecord record) {}
        List<Column<Sent>> columns = new ArrayList<>(List.of(
                new Column<>("side", _ -> "server"),
                new Column<>("pair", _ -> null),
                new Column<>("load", Sent::load)));
        RequestColumns.ALL.forEach(column -> columns.add(column.of(Sent::record)));
        return new Rows<>(
                columns, sink -> evidence.read((round, request) -> sink.accept(new Sent(round.load(), request))));
    }
}
