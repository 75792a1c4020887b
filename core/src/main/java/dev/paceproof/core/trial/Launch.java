package dev.paceproof.core.trial;

import dev.paceproof.core.requests.RequestRecord;
import java.util.List;
import java.util.Map;

/** A launch with the requests of each phase that ended, in the order of the plan. */
public record Launch(LaunchRecord record, Map<Phase, List<RequestRecord>> phases) {
    public List<RequestRecord> requests(Phase phase) {
        return phases.getOrDefault(phase, List.of());
    }

    public String side() {
        return record.side();
    }
}
