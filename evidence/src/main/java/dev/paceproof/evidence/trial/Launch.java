package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.requests.RequestRecord;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A launch with the requests of each phase that ended, in the order of the plan. */
public record Launch(LaunchRecord record, Map<Phase, List<RequestRecord>> phases) {
    public List<RequestRecord> requests(Phase phase) {
        return phases.getOrDefault(phase, List.of());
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

    public Launch withoutRequests() {
        return new Launch(record.with(side(), new TreeMap<>(), record.scores()), Map.of());
    }
}
