package dev.paceproof.evidence.requests;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What the judge and the reports may know of an engine. They are recorded with each launch, so that a verdict does not
 * change when a later release learns more about the engine.
 *
 * @param displayName as its makers write it
 * @param onlyRead whether its dialect was written from its source alone, and never run against it
 * @param repeatPenaltyAllowance how far below the likeliest token an honest choice may lie, in log-probability, because
 *     the engine chooses after a repeat penalty and reports log-probabilities from before it
 * @param fakeAcceptanceSwitches regular expressions for the switches that make it accept drafted tokens unchecked. They
 *     are looked for in a command line, and in each variable written as {@code NAME=value}.
 * @param counters its Prometheus names; empty where it publishes none
 */
public record Traits(
        String displayName,
        boolean onlyRead,
        FixedLength keepsFixedLength,
        double repeatPenaltyAllowance,
        List<String> fakeAcceptanceSwitches,
        SortedMap<ServerCounter, String> counters) {

    /** Whether an engine writes all the tokens asked for, when it is asked to ignore its end token. */
    public enum FixedLength {
        /** One short answer is a fault. */
        YES,
        /** It may end any answer early, if its count says so. */
        NO,
        /** One short answer is no fault, but many that the baseline continues are. */
        UNKNOWN
    }

    public Traits {
        requireNonNull(displayName, "display_name");
        requireNonNull(keepsFixedLength, "keeps_fixed_length");
        fakeAcceptanceSwitches = List.copyOf(fakeAcceptanceSwitches);
        // A pattern that does not compile is refused as the evidence is read, and not in the middle of a verdict.
        fakeAcceptanceSwitches.forEach(Pattern::compile);
        counters = Collections.unmodifiableSortedMap(new TreeMap<>(counters));
    }

    /** What to put after the engine's name, so that a reader knows how far to trust its dialect. It may be empty. */
    public String caveat() {
        return onlyRead ? " (supported from its source alone, never tested against it)" : "";
    }
}
