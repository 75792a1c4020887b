package dev.paceproof.evidence.identity;

/** What a side's compile cache held just before its launch. */
public record CacheContent(long files, long bytes) {}
