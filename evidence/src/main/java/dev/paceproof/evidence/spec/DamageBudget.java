package dev.paceproof.evidence.spec;

import org.jspecify.annotations.Nullable;

/**
 * How much damage a lossy candidate may show. Null sets no limit. Shares are fractions.
 *
 * @param minTop1Agreement the share of its tokens that must be the baseline's best
 * @param maxKlDivergence in nats a token
 * @param maxAccuracyDrop the share of the quality tasks that it may lose, net of those that it gains
 */
public record DamageBudget(
        @Nullable Double minTop1Agreement,
        @Nullable Double maxMeanMargin,
        @Nullable Double maxKlDivergence,
        @Nullable Double maxAccuracyDrop) {}
