package dev.paceproof.judge.verdict;

/** What the test of the sampled tokens saw. */
public record SamplerFigures(long tokens) {}
