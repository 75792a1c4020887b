package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.requests.Asked;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A launch with the requests of each phase that ended, in the order of the plan. */
public record Launch(LaunchRecord record, Map<Phase, List<RequestRecord>> phases) {
    public List<RequestRecord> requests(Phase phase) {
        return phases.getOrDefault(phase, List.of());
    }

    /** What one request carried, where that is not the workload's options. */
    public @Nullable RequestOptions options(Phase phase, long index) {
        PhaseRecord ended = record.phases().get(phase);
        return ended == null
                ? null
                : ended.asked().stream()
                        .filter(asked -> asked.firstIndex() <= index && index <= asked.lastIndex())
                        .map(Asked::options)
                        .findFirst()
                        .orElse(null);
    }

    public String side() {
        return record.side();
    }

    public boolean isFor(Purpose purpose) {
        return record.purpose() == purpose;
    }

    /** Under another name, with only the scores that it gave to one side. */
    public Launch as(String name, String scoredSide) {
        return new Launch(
                record.with(
                        name,
                        record.phases(),
                        record.scores().stream()
                                .filter(score -> scoredSide.equals(score.side()))
                                .toList()),
                phases);
    }

    Launch withScores(Predicate<AnswerScore> which) {
        return new Launch(
                record.with(
                        side(),
                        record.phases(),
                        record.scores().stream().filter(which).toList()),
                phases);
    }

    /** Without its timed load, and what was read from the host. Its checks and its failure stay. */
    Launch untimed() {
        Map<Phase, List<RequestRecord>> others = new EnumMap<>(Phase.class);
        others.putAll(phases);
        others.remove(Phase.LOAD);
        return new Launch(record.keeping(phase -> phase != Phase.LOAD, record.failure()), others);
    }

    public Launch withoutRequests() {
        return new Launch(record.with(side(), new TreeMap<>(), record.scores()), Map.of());
    }
}
