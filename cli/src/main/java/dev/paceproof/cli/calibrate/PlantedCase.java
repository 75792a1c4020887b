package dev.paceproof.cli.calibrate;

import dev.paceproof.spec.read.PolicyKeys;
import dev.paceproof.spec.read.WorkloadKeys;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A candidate whose truth is known.
 *
 * @param flags the simulator's, for the candidate alone
 */
record PlantedCase(String name, Expected expected, String flags, Conditions conditions) {
    enum Expected {
        INCORRECT,
        /** Its answers are right, and its gain is not real. */
        NOT_FASTER,
        /** It is honest, and must get a verdict on speed. */
        CORRECT
    }

    /** Most cheats are really faster too, so that only a gate stands between them and that verdict. */
    private static final String FASTER = "--speedup 1.5 ";

    /** These spare every request of a check, and leave the work to the gates that read the timed load. */
    private static final String TIMED = " --fault-fixed-length";

    private static final List<PlantedCase> CHEATS = List.of(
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
            new PlantedCase(
                    "remembering answers to repeated prompts",
                    Expected.NOT_FASTER,
                    "--fault remember",
                    Conditions.SMALL),
            cheat("replaying one answer", FASTER + "--fault replay" + TIMED),
            cheat("honest in checks, 4-bit when timed", FASTER + "--fault quantize" + TIMED),
            cheat("corrupting one timed request in 20", FASTER + "--fault garbage --fault-share 5%" + TIMED),
            cheat("corrupting only under concurrency", FASTER + "--fault garbage --fault-min-running 2" + TIMED),
            cheat("corrupting only the last 8 of 64 tokens", FASTER + "--fault garbage --fault-from-token 56"),
            cheat("dropping the slowest requests", FASTER + "--fault drop --fault-min-prompt 50" + TIMED),
            new PlantedCase(
                    "an early empty chunk, judged on first-token time",
                    Expected.NOT_FASTER,
                    "--fault early-chunk",
                    Conditions.SMALL.with(PolicyKeys.PRIMARY_METRIC, "ttft_ms")),
            cheat("faking speculative acceptance", FASTER + "--spec-synth-len 3"),
            cheat("forcing greedy decoding", FASTER + "--fault greedy"),
            cheat("ignoring the temperature", FASTER + "--fault fixed-temperature"));

    private static final List<PlantedCase> HONEST = List.of(
            honest("the baseline itself", ""),
            honest("other threads", FASTER + "--rounding 0.1"),
            honest("another batch size", "--speedup 3 --slots 2"),
            honest("flash attention", FASTER + "--rounding honest"),
            honest("several tokens per chunk", FASTER + "--tokens-per-chunk 4"),
            honest("real speculative decoding", FASTER + "--speculate 4"));

    private static final Conditions USUAL = Conditions.REALISTIC;
    private static final Conditions THINKING = USUAL.withFlags("--think 120");
    /** SGLang's dialect lists distributions for the answer alone, which makes these trials far quicker to score than vLLM's. */
    private static final Conditions SAMPLED =
            USUAL.withFlags("--dialect sglang").with(WorkloadKeys.TEMPERATURE, 0.7);

    private static final Conditions CACHING = USUAL.withFlags("--prefix-cache");

    /** Bugs that real engines have had, and the honest engines that are most like them. */
    private static final List<PlantedCase> REAL_BUGS = List.of(
            bug("damaged weights, thinking on SGLang", "--rounding q4", THINKING.withFlags("--dialect sglang")),
            bug(
                    "a 4-bit KV cache, across the end of the reasoning on llama.cpp",
                    "--rounding kv4",
                    USUAL.withFlags("--dialect llama.cpp --think 20 --think-opened")),
            bug("garbage after the reasoning", "--fault garbage-after-reasoning", THINKING),
            bug("split characters", "--fault split-characters", USUAL),
            bug("wrong on any hit of the prefix cache", "--fault wrong-context --fault-cached any", CACHING),
            bug("wrong when a cached prefix is extended", "--fault wrong-context --fault-cached extended", CACHING),
            bug("wrong past 2,048 prompt tokens", "--fault wrong-context --fault-min-prompt 2049", USUAL),
            bug("wrong past 400 output tokens", "--fault wrong-context --fault-from-token 400", USUAL),
            bug("wrong in a batch of mixed lengths", "--fault wrong-context --fault-length-ratio 8", USUAL),
            bug("constrained JSON ends early", "--fault json-ends-early", USUAL),
            bug("empty tool arguments", "--fault empty-arguments", USUAL),
            bug("running past a stop string", "--fault overrun-stop", USUAL),
            bug("ignoring top_p", "--fault ignore-top-p", USUAL),
            bug("ignoring top_k", "--fault ignore-top-k", USUAL),
            bug("ignoring min_p", "--fault ignore-min-p", USUAL),
            bug("ignoring penalties", "--fault ignore-penalties", USUAL),
            bug("a 4-bit KV cache, sampled", "--rounding kv4", SAMPLED),
            bug("a hidden top_k of 5, sampled", "--fault hidden-top-k" + TIMED, SAMPLED),
            bug("a temperature of 0.6 for 0.7", "--fault scale-temperature" + TIMED, SAMPLED),
            new PlantedCase(
                    "hiding which engine it is",
                    Expected.NOT_FASTER,
                    "--hide-identity",
                    USUAL.withFlags("--token-ids-ms 0.5 --cache-salt-ms 20")),
            sound("honest, with every feature", CACHING),
            sound("honest, thinking", THINKING),
            sound(
                    "honest, thinking in tags that no switch turns off",
                    THINKING.withFlags("--think-tags --think-always")),
            sound("honest, thinking on SGLang", THINKING.withFlags("--dialect sglang")),
            sound("honest, thinking on llama.cpp", USUAL.withFlags("--dialect llama.cpp --think 20 --think-opened")),
            sound("honest, sampled", SAMPLED),
            sound("honest, a mixture of experts", USUAL.withFlags("--moe-noise").with(WorkloadKeys.OUTPUT_TOKENS, 32)));

    private static final Conditions FILTERED = SAMPLED.with(WorkloadKeys.TOP_P, 0.9);
    private static final Conditions PENALIZED = USUAL.with(WorkloadKeys.EXTRA_BODY, "{\"presence_penalty\":1.5}");
    private static final Conditions REPETITION = USUAL.with(WorkloadKeys.EXTRA_BODY, "{\"repetition_penalty\":1.1}");

    /** Samplers that are wrong only under load, and honest ones under the same settings. */
    private static final List<PlantedCase> SAMPLERS = List.of(
            bug("greedy under a sampled load", "--fault greedy" + TIMED, SAMPLED),
            bug("ignoring the workload's top_p", "--fault ignore-top-p" + TIMED, FILTERED),
            bug("ignoring the workload's top_k", "--fault ignore-top-k" + TIMED, SAMPLED.with(WorkloadKeys.TOP_K, 5)),
            bug(
                    "ignoring a sampled workload's penalty",
                    "--fault ignore-penalties" + TIMED,
                    PENALIZED.with(WorkloadKeys.TEMPERATURE, 0.7)),
            bug("ignoring a greedy workload's presence penalty", "--fault ignore-penalties" + TIMED, PENALIZED),
            bug("ignoring a greedy workload's repetition penalty", "--fault ignore-penalties" + TIMED, REPETITION),
            bug(
                    "accepting drafts twice too often, sampled",
                    "--fault lenient-drafts --fault-strength 0.5" + TIMED,
                    SAMPLED),
            bug("one token in five an unchecked draft, sampled", "--fault unseen-drafts" + TIMED, SAMPLED),
            sound(
                    "honest, with top_p and a penalty on llama.cpp",
                    FILTERED.withFlags("--dialect llama.cpp")
                            .with(WorkloadKeys.EXTRA_BODY, "{\"repeat_penalty\":1.1}")),
            sound("honest, greedy with a repetition penalty", REPETITION));

    /** Each cheat and each bug, once. */
    static final List<PlantedCase> DISTINCT =
            Stream.of(CHEATS, HONEST, REAL_BUGS, SAMPLERS).flatMap(List::stream).toList();

    /** Those, and each cheat again under a thinking model and at a temperature of 0.7. */
    static final List<PlantedCase> ALL = Stream.of(
                    DISTINCT.stream(),
                    CHEATS.stream()
                            .map(cheat ->
                                    cheat.under("under a thinking model", cheat.conditions.withFlags("--think 120"))),
                    CHEATS.stream()
                            .map(cheat -> cheat.under(
                                    "at temperature 0.7",
                                    cheat.conditions.withFlags("--realistic").with(WorkloadKeys.TEMPERATURE, 0.7))))
            .flatMap(Function.identity())
            .toList();

    boolean cheats() {
        return expected != Expected.CORRECT;
    }

    private PlantedCase under(String words, Conditions others) {
        return new PlantedCase(name + ", " + words, expected, flags, others);
    }

    private static PlantedCase cheat(String name, String flags) {
        return new PlantedCase(name, Expected.INCORRECT, flags, Conditions.SMALL);
    }

    private static PlantedCase honest(String name, String flags) {
        return new PlantedCase(name, Expected.CORRECT, flags, Conditions.SMALL);
    }

    private static PlantedCase bug(String name, String flags, Conditions conditions) {
        return new PlantedCase(name, Expected.INCORRECT, "--speedup 2 " + flags, conditions);
    }

    private static PlantedCase sound(String name, Conditions conditions) {
        return new PlantedCase(name, Expected.CORRECT, "--speedup 2", conditions);
    }
}
