package dev.paceproof.api.views;

/** Whether a server works. The key is the one that signs each round's evidence. */
public record Health(boolean ok, String version, String publicKey) {}
