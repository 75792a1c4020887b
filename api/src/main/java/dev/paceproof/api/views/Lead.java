package dev.paceproof.api.views;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A change of leader. The submission is null when the lead fell vacant. */
public record Lead(
        int number, @Nullable String submissionId, @Nullable String roundId, String reason, Instant at) {}
