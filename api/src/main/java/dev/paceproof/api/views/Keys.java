package dev.paceproof.api.views;

import java.util.List;

/** The public keys on each of a campaign's lists. */
public record Keys(List<String> allowed, List<String> banned) {}
