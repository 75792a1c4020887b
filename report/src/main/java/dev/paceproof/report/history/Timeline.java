package dev.paceproof.report.history;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.TryPlan;
import dev.paceproof.judge.stats.ChangePoints;
import dev.paceproof.report.rows.Column;
import dev.paceproof.report.rows.Rows;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A ledger's attempts, or the runs of one name, oldest first.
 *
 * @param runDir the ledger's folder, or that of the runs
 * @param best null outside a ledger
 */
public record Timeline(
        int format,
        String kind,
        String runDir,
        String name,
        Policy.@Nullable PrimaryMetric primaryMetric,
        TryPlan.@Nullable Best best,
        List<Entry> entries) {
    /**
     * What only an attempt has is null for another run.
     *
     * @param score against its baseline, from fresh pairs
     * @param figure the primary metric of a run's candidate, or of a ledger's best when it was last launched
     * @param totalSpeedup against a ledger's original, as measured then
     * @param changePoint whether {@code figure} moves to another level here
     */
    public record Entry(
            int number,
            @Nullable String id,
            @Nullable Instant createdAt,
            String note,
            @Nullable String commit,
            @Nullable Integer parent,
            String verdict,
            boolean promoted,
            String reason,
            @Nullable Double score,
            @Nullable List<Double> scoreInterval,
            @Nullable Double screenedScore,
            @Nullable Double figure,
            @Nullable Double totalSpeedup,
            @Nullable Integer launches,
            @Nullable Integer repeatOf,
            @Nullable String diff,
            String runDir,
            boolean changePoint) {
        Entry marked(boolean changes) {
            return new Entry(
                    number,
                    id,
                    createdAt,
                    note,
                    commit,
                    parent,
                    verdict,
                    promoted,
                    reason,
                    score,
                    scoreInterval,
                    screenedScore,
                    figure,
                    totalSpeedup,
                    launches,
                    repeatOf,
                    diff,
                    runDir,
                    changes);
        }
    }

    public static Timeline of(
            String place,
            String name,
            Policy.@Nullable PrimaryMetric metric,
            TryPlan.@Nullable Best best,
            List<Entry> entries) {
        List<Entry> measured =
                entries.stream().filter(entry -> entry.figure() != null).toList();
        Set<Integer> changes =
                ChangePoints.of(measured.stream()
                                .map(entry -> requireNonNull(entry.figure()))
                                .toList())
                        .stream()
                        .map(at -> measured.get(at).number())
                        .collect(Collectors.toSet());
        return new Timeline(
                RunHeader.FORMAT,
                "history",
                place,
                name,
                metric,
                best,
                entries.stream()
                        .map(entry -> entry.marked(changes.contains(entry.number())))
                        .toList());
    }

    public Rows<Entry> rows() {
        return new Rows<>(
                List.of(
                        new Column<>("number", Entry::number),
                        new Column<>("id", Entry::id),
                        new Column<>("created_at", Entry::createdAt),
                        new Column<>("note", Entry::note),
                        new Column<>("commit", Entry::commit),
                        new Column<>("parent", Entry::parent),
                        new Column<>("verdict", Entry::verdict),
                        new Column<>("promoted", Entry::promoted),
                        new Column<>("score", Entry::score),
                        new Column<>(
                                "score_low",
                                entry -> entry.scoreInterval() == null
                                        ? null
                                        : entry.scoreInterval().getFirst()),
                        new Column<>(
                                "score_high",
                                entry -> entry.scoreInterval() == null
                                        ? null
                                        : entry.scoreInterval().getLast()),
                        new Column<>("screened_score", Entry::screenedScore),
                        new Column<>("figure", Entry::figure),
                        new Column<>("total_speedup", Entry::totalSpeedup),
                        new Column<>("launches", Entry::launches),
                        new Column<>("change_point", Entry::changePoint),
                        new Column<>("reason", Entry::reason),
                        new Column<>("run_dir", Entry::runDir)),
                entries::forEach);
    }
}
