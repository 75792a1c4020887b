package dev.paceproof.evidence.trial;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What came of a user's own command.
 *
 * @param problem null when it succeeded; else it completes a sentence that starts with the command's name
 * @param json what it printed, where that is JSON, with secrets masked
 * @param outputTail the end of what it printed otherwise
 */
public record CommandOutcome(
        @Nullable Integer exitStatus,
        double seconds,
        @Nullable String problem,
        @Nullable JsonNode json,
        String outputTail) {}
