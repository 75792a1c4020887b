package dev.paceproof.judge.verdict;

/** What the coverage gate saw. */
public record CoverageFigures(int longestPromptTokens) {}
