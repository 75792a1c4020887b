package dev.paceproof.simulator.language;

/** A token at one position. The best has rank 1. */
public record ScoredToken(int id, double logprob, int rank) {}
