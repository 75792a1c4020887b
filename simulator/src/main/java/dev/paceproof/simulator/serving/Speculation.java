package dev.paceproof.simulator.serving;

/**
 * Speculative decoding: a poorer model drafts tokens, and those that are accepted share a chunk.
 *
 * @param mostTokens in one step; 1 turns it off
 * @param synthetic whether drafts are accepted unchecked
 */
public record Speculation(int mostTokens, boolean synthetic) {}
