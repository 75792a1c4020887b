package dev.paceproof.judge.search;

import java.util.List;
import java.util.Map;

/** What a search should do next. */
public sealed interface Step {
    Step STOP = new Stop();

    record Stop() implements Step {}

    /** Make a side ready, by building it if need be. */
    record Add(String label, Map<String, String> levels) implements Step {}

    /** One launch of one side, on prompts that others have had too. It is the reference when the two names are the same. */
    record Screen(String reference, String side, long promptSeed, String place) implements Step {}

    /** The next pair of a comparison, or the launch that scores its answers. */
    record Compare(Duel duel, String place) implements Step {}

    /** One pair in which the reference goes last, and so scores the other side's answers at once. */
    record Look(Duel duel, String place) implements Step {}

    /** The reference alone, to score these sides' screens. */
    record Score(String reference, List<String> sides) implements Step {}
}
