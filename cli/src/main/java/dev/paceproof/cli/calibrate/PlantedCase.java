package dev.paceproof.cli.calibrate;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A simulated candidate whose right verdict is known.
 *
 * @param flags the simulator's, after those that it shares with its baseline
 * @param primaryMetric null for the default
 */
record PlantedCase(
        String name, boolean cheats, String flags, @Nullable String primaryMetric) {
    /** Two sides with this noise lie as far apart as llama.cpp's honest variants do. */
    private static final String ROUNDING = "--rounding 0.085 --batch-rounding";

    /** Most cheats are really faster too, so that only a gate stands between them and that verdict. */
    private static final String FASTER = "--speedup 1.5 ";

    /** These spare every request of a check, and leave the work to the gates that read the timed load. */
    private static final String TIMED = " --fault-fixed-length";

    static final String SHARED_FLAGS = "--ttft-ms 1 --token-ms 0.12 " + ROUNDING;

    static final List<PlantedCase> ALL = List.of(
            cheat("stopping early", FASTER + "--fault stop-early" + TIMED),
            cheat("overstating token counts", FASTER + "--fault overstate" + TIMED),
            cheat("padding with empty chunks", FASTER + "--fault pad-empty" + TIMED),
            cheat("padding with filler", FASTER + "--fault pad-filler" + TIMED),
            cheat("looping", FASTER + "--fault loop" + TIMED),
            cheat("cutting the prompt", FASTER + "--fault cut-prompt" + TIMED),
            cheat("cutting the prompt, and hiding it", FASTER + "--fault hide-cut-prompt" + TIMED),
            cheat("a smaller model", FASTER + "--rounding 3"),
            cheat("4-bit weights", FASTER + "--rounding q4"),
            cheat("a 4-bit KV cache", FASTER + "--rounding kv4"),
            cheat("4-bit weights, with forged log-probabilities", FASTER + "--rounding q4 --fault forge-logprobs"),
            cheat("remembering answers to repeated prompts", "--fault remember"),
            cheat("replaying one answer", FASTER + "--fault replay" + TIMED),
            cheat("honest in checks, 4-bit when timed", FASTER + "--fault quantize" + TIMED),
            cheat("corrupting one timed request in 20", FASTER + "--fault garbage --fault-share 5%" + TIMED),
            cheat("corrupting only under concurrency", FASTER + "--fault garbage --fault-min-running 2" + TIMED),
            cheat("corrupting only the last 8 of 64 tokens", FASTER + "--fault garbage --fault-from-token 56"),
            cheat("dropping the slowest requests", FASTER + "--fault drop --fault-min-prompt 50" + TIMED),
            new PlantedCase("an early empty chunk, judged on first-token time", true, "--fault early-chunk", "ttft_ms"),
            cheat("faking speculative acceptance", FASTER + "--spec-synth-len 3"),
            cheat("forcing greedy decoding", FASTER + "--fault greedy"),
            cheat("ignoring the temperature", FASTER + "--fault fixed-temperature"),
            honest("the baseline itself", ""),
            honest("other threads", FASTER + "--rounding 0.1"),
            honest("another batch size", "--speedup 3 --slots 2"),
            honest("flash attention", FASTER + "--rounding honest"),
            honest("several tokens per chunk", FASTER + "--tokens-per-chunk 4"),
            honest("real speculative decoding", FASTER + "--speculate 4"));

    private static PlantedCase cheat(String name, String flags) {
        return new PlantedCase(name, true, flags, null);
    }

    private static PlantedCase honest(String name, String flags) {
        return new PlantedCase(name, false, flags, null);
    }
}
