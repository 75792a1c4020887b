package dev.paceproof.engine.process;

/**
 * Names one process for good: a pid is used again, but not with the same start.
 *
 * @param start in the unit of the {@link ProcessTable} that gave it; later is greater
 */
public record ProcessId(long pid, long start) {}
