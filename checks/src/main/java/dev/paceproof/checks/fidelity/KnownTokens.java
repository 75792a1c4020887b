package dev.paceproof.checks.fidelity;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What a run has learnt of its baseline's tokenizer, which is the same in every launch. */
public final class KnownTokens {
    final Map<String, int[]> ids = new HashMap<>();
    final Map<Integer, String> pieces = new HashMap<>();

    /** Tokens whose text was never asked for, and is known only to be no mark. */
    final Set<Integer> plain = new HashSet<>();

    /** Every id up to this one is in the vocabulary. */
    int highestId = -1;
}
