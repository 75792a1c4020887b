package dev.paceproof.judge.qualification;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.bench.LoadSummaries;
import dev.paceproof.judge.bench.RequestRates;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.result.qualification.ThroughputSection.Cell;
import dev.paceproof.judge.result.qualification.ThroughputSection.Level;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.stats.Summary;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out the figures of the grid of input lengths and concurrency. */
final class ThroughputFigures {

    private final Qualification.Grid grid;
    private final Speeds best;

    private ThroughputFigures(Qualification.Grid grid, Speeds best) {
        this.grid = grid;
        this.best = best;
    }

    /** By side, then by concurrency; null when the grid was not run. */
    static @Nullable Map<String, Map<Integer, Level>> of(TrialEvidence evidence, Speeds best) {
        ThroughputFigures section =
                new ThroughputFigures(evidence.spec().plan(Qualification.class).throughput(), best);
        Map<String, Map<Integer, Level>> sides = new LinkedHashMap<>();
        for (Side side : evidence.spec().sides()) {
            List<Launch> rounds = Labelled.paired(evidence, side.name(), Phase.THROUGHPUT).stream()
                    .map(Labelled::launch)
                    .toList();
            if (!rounds.isEmpty()) {
                Map<Integer, Level> levels = new TreeMap<>();
                section.grid.concurrency().forEach(slots -> levels.put(slots, section.level(slots, rounds)));
                sides.put(side.name(), levels);
            }
        }
        return sides.isEmpty() ? null : sides;
    }

    private Level level(int slots, List<Launch> rounds) {
        List<Qualification.Cell> cells = grid.cells().stream()
                .filter(cell -> cell.concurrency() == slots)
                .toList();
        Map<String, Cell> workloads = new LinkedHashMap<>();
        cells.forEach(cell ->
                workloads.put("prefill-" + cell.inputTokens() + "-decode-" + grid.outputTokens(), cell(cell, rounds)));
        return new Level(
                rounds.size(),
                workloads.values().stream().mapToInt(Cell::requests).sum(),
                Summary.of(rounds.stream().map(round -> tokensPerS(round, cells))),
                workloads);
    }

    private Cell cell(Qualification.Cell cell, List<Launch> rounds) {
        List<RequestRecord> requests =
                rounds.stream().flatMap(round -> requests(round, cell).stream()).toList();
        Map<String, @Nullable Summary> rates =
                LoadSummaries.of(requests, List.of(), null, 1).summaries();
        double[] gains = rounds.getFirst().side().equals(Side.CANDIDATE)
                ? Speeds.excess(best.pairs(), round -> tokensPerS(round, List.of(cell)))
                : new double[0];
        Function<Function<RequestRecord, @Nullable Double>, @Nullable Summary> seconds =
                ms -> Summary.of(requests.stream().map(request -> StartupFigures.seconds(ms.apply(request))));
        return new Cell(
                cell.inputTokens(),
                grid.outputTokens(),
                requests.size(),
                Summary.of(rounds.stream().map(round -> tokensPerS(round, List.of(cell)))),
                gains.length == 0 ? null : StrictMath.exp(AnytimeInterval.mean(gains)),
                AnytimeInterval.of(gains).map(AnytimeInterval::factors).orElse(null),
                seconds.apply(Latencies::e2eMs),
                seconds.apply(Latencies::ttftMs),
                seconds.apply(Latencies::tpotMs),
                rates.get(RequestRates.OUTPUT_TOKENS_PER_S.key()),
                rates.get(RequestRates.DECODE_TOKENS_PER_S.key()),
                rates.get(RequestRates.PREFILL_TOKENS_PER_S.key()));
    }

    private static List<RequestRecord> requests(Launch round, Qualification.Cell cell) {
        return round.requests(Phase.THROUGHPUT).stream()
                .filter(request -> request.tier().equals(cell.tier()))
                .toList();
    }

    private static @Nullable Double tokensPerS(Launch round, List<Qualification.Cell> cells) {
        long tokens = 0;
        long durationUs = 0;
        for (Qualification.Cell cell : cells) {
            List<RequestRecord> requests = requests(round, cell);
            tokens += requests.stream().mapToLong(RequestRecord::outputTokens).sum();
            durationUs += requests.stream()
                            .mapToLong(RequestRecord::endedUs)
                            .max()
                            .orElse(0)
                    - requests.stream().mapToLong(RequestRecord::sentUs).min().orElse(0);
        }
        return durationUs == 0 ? null : tokens * 1e6 / durationUs;
    }
}
