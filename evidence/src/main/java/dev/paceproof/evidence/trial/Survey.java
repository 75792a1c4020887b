package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.requests.Habits;
import java.util.SortedMap;

/**
 * What a launch learned of its server before the first check.
 *
 * @param habits as the side's first launch found them
 * @param settings what the server says that it resolved, with no secrets; empty in published evidence
 */
public record Survey(Habits habits, SortedMap<String, String> settings) {}
