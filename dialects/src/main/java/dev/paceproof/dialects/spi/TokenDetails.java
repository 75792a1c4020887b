package dev.paceproof.dialects.spi;

/** Whether answers can carry their tokens' ids, and the likeliest tokens at each position. */
public record TokenDetails(boolean ids, boolean logprobs) {}
