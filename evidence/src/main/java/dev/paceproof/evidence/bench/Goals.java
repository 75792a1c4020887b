package dev.paceproof.evidence.bench;

import org.jspecify.annotations.Nullable;

/**
 * Ceilings that each request is held to. Null sets none.
 *
 * <p>The first token and the end are timed from the intended arrival. Otherwise a cap on concurrency would keep any
 * ceiling at any rate, by leaving the queue in the client.
 *
 * @param itlMs for the slowest token of an answer
 * @param attainment the share of requests that must keep every ceiling for a load to keep them
 */
public record Goals(
        @Nullable Double ttftMs,
        @Nullable Double tpotMs,
        @Nullable Double itlMs,
        @Nullable Double e2eMs,
        double attainment) {}
