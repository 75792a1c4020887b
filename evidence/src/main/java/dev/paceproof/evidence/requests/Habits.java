package dev.paceproof.evidence.requests;

import java.util.Set;
import java.util.SortedSet;

/**
 * What a few requests showed of one side, at its first launch.
 *
 * @param reasoningTokens how long it thought about a canary
 * @param accepted the fields that it does not refuse
 * @param honoured those that its dialect acts on, whether or not this build accepts them
 * @param tokenIds whether an answer came with them when asked
 * @param runningUsage whether it can count tokens on every chunk
 */
public record Habits(
        String dialect,
        Thinking thinking,
        int reasoningTokens,
        SortedSet<OptionalField> accepted,
        SortedSet<OptionalField> honoured,
        boolean tokenIds,
        boolean runningUsage,
        boolean keepsConnections) {

    /** Whether it acts on one of these, given that only some fields are sent. */
    boolean actsOnAny(Set<OptionalField> any, Set<OptionalField> sent) {
        return any.stream().anyMatch(field -> honoured.contains(field) && sent.contains(field));
    }
}
