package dev.paceproof.api.views;

import org.jspecify.annotations.Nullable;

/** The body of every answer but a 200. A failure of the server's own has no code. */
public record Problem(Refusal.@Nullable Code code, String message) {}
