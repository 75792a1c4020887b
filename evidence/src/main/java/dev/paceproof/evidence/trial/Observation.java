package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.identity.CacheContent;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.WeightPages;
import dev.paceproof.evidence.spec.StartState;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What a qualification sees of a launch, beyond its requests. Times count from the start of its process. What a URL
 * hides, or a failure cut short, is null.
 *
 * @param files what the side was made of just before this launch, as in its fingerprint
 * @param unloadMs from the signal to stop until its processes and its GPU memory were gone
 */
public record Observation(
        StartState asked,
        SortedMap<String, String> files,
        @Nullable WeightPages weights,
        @Nullable CacheContent cache,
        @Nullable Double healthMs,
        @Nullable Double firstVisibleMs,
        @Nullable Double firstCompletedMs,
        @Nullable Double unloadMs,
        @Nullable ResourceLog resources,
        @Nullable CommandOutcome collect,
        @Nullable CommandOutcome smoke) {
    public StartState observed() {
        return new StartState(
                weights == null ? StartState.Weights.UNKNOWN : weights.observed(),
                cache == null
                        ? StartState.Cache.UNKNOWN
                        : cache.files() == 0 ? StartState.Cache.EMPTY : StartState.Cache.FILLED);
    }
}
