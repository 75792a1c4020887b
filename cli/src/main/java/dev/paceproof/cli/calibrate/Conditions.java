package dev.paceproof.cli.calibrate;

import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.read.WorkloadKeys;
import java.util.HashMap;
import java.util.Map;

/**
 * What both sides of a planted case share.
 *
 * @param simulatorFlags for the baseline and the candidate alike
 * @param keys of the spec, over its defaults
 */
record Conditions(String simulatorFlags, Map<Key<?>, Object> keys) {
    /** Two sides with this noise lie as far apart as llama.cpp's honest variants do. */
    static final Conditions SMALL = new Conditions(
            "--ttft-ms 1 --token-ms 0.12 --rounding 0.085 --batch-rounding",
            Map.of(WorkloadKeys.INPUT_TOKENS, "32,64", WorkloadKeys.CONCURRENCY, 4));

    /** A model with a full sampler, other scripts, tools and grammars. */
    static final Conditions REALISTIC = SMALL.withFlags("--realistic --context-tokens 4400")
            .with(WorkloadKeys.INPUT_TOKENS, 256)
            .with(WorkloadKeys.OUTPUT_TOKENS, 48);

    Conditions withFlags(String more) {
        return new Conditions(simulatorFlags + " " + more, keys);
    }

    Conditions with(Key<?> key, Object value) {
        Map<Key<?>, Object> more = new HashMap<>(keys);
        more.put(key, value);
        return new Conditions(simulatorFlags, more);
    }
}
