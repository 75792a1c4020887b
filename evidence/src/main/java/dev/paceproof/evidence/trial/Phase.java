package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.json.Json;

/** The stretches of requests in one launch, in the order that they run. Only {@link #LOAD} gives the score. */
public enum Phase {
    /** In a qualification, the first request that a launch generates for. */
    FIRST_ANSWER,
    /** The same request again. */
    WARM_ANSWER,
    CANARY_BEFORE,
    WARMUP,
    LOAD,
    /** The load again at other concurrencies, to find the highest goodput. See {@link LoadSteps}. */
    LOAD_SEARCH,
    /** More of the same load, so that a small workload gives enough answers to score. */
    TOP_UP,
    /** A sampled load's prompts again, decoded greedily, since greedy answers show damage in far fewer tokens. */
    GREEDY_LOAD,

    /** Some of the load's prompts again, greedily and with log-probabilities, for the figures on damage. */
    DAMAGE,

    /** The same once more, on the baseline alone, which shows how far it differs from itself. */
    DAMAGE_REPEAT,

    CHAT_WARMUP,
    /** Natural prompts, one at a time, whose answers end where the model ends them. */
    CHAT,
    THROUGHPUT_WARMUP,
    /** The cells of a grid, one after another. A request's times count from the start of its cell. */
    THROUGHPUT,
    /** Several canaries at once. */
    CANARY_UNDER_LOAD,
    CANARY_AFTER,
    /** A thinking model's answers to easy requests, with room to get past the reasoning. */
    REASONED,

    /** The same prompts at a temperature of 0, then 0.1, then 1. */
    SAMPLING_GREEDY,
    SAMPLING_COLD,
    SAMPLING_HOT,
    /** Probes of the baseline's pace and length limit, by which the coverage pass is sized. */
    COVERAGE_SIZING,
    /** Requests of kinds that the workload may lack. A failed request here is for the gate to judge. */
    COVERAGE,
    /** The part of that pass that repeats prefixes. */
    COVERAGE_CACHE,
    /** The tasks of the long suites. A failed request here fails its task, and not the launch. */
    SUITES;

    public String fileName() {
        return Json.word(this) + ".jsonl";
    }
}
