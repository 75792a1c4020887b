package dev.paceproof.judge.result.qualification;

import dev.paceproof.evidence.identity.CacheContent;
import dev.paceproof.evidence.identity.WeightPages;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.judge.stats.Summary;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Every launch's start, and the same by side and by the state that was observed. */
public final class StartupSection {
    /**
     * One launch. Times count from the start of its process.
     *
     * @param state as observed; {@code asked} may differ
     * @param sourcesSha256 by folder
     * @param collected what the {@code collect} command printed
     */
    public record Start(
            String side,
            int block,
            StartState state,
            StartState asked,
            @Nullable String image,
            String artifactSha256,
            SortedMap<String, String> sourcesSha256,
            @Nullable Double healthSeconds,
            @Nullable Double firstVisibleAnswerSeconds,
            @Nullable Double firstCompletedResponseSeconds,
            boolean firstResponseHasVisibleContent,
            @Nullable Double unloadSeconds,
            @Nullable WeightPages filesystemPreparation,
            @Nullable CacheContent runtimeCache,
            @Nullable JsonNode collected,
            @Nullable String failure) {}

    public record StartClass(
            String side,
            StartState state,
            int launches,
            @Nullable Summary healthSeconds,
            @Nullable Summary firstVisibleAnswerSeconds,
            @Nullable Summary firstCompletedResponseSeconds,
            @Nullable Summary unloadSeconds) {}

    private StartupSection() {}
}
