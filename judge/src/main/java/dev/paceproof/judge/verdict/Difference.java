package dev.paceproof.judge.verdict;

import org.jspecify.annotations.Nullable;

/** One thing that differs between two sides. It is null on a side that has no such thing. */
public record Difference(
        String what, @Nullable String baseline, @Nullable String candidate) {}
