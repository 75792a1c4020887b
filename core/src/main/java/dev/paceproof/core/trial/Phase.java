package dev.paceproof.core.trial;

import dev.paceproof.core.json.Json;

/** The stretches of requests in one launch, in the order that they run. Only {@link #LOAD} is timed. */
public enum Phase {
    CANARY_BEFORE,
    WARMUP,
    LOAD,
    /** More of the same load, so that a small workload gives enough answers to score. */
    TOP_UP,
    CANARY_AFTER;

    public String fileName() {
        return Json.word(this) + ".jsonl";
    }
}
