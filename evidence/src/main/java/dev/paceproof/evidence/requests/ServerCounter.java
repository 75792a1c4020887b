package dev.paceproof.evidence.requests;

/** What an engine's Prometheus series counts. A histogram is named without its {@code _sum} or {@code _count}. */
public enum ServerCounter {
    /** A server that publishes this one is taken to use the other names too. */
    OUTPUT_TOKENS,
    /** Cached ones included. */
    PROMPT_TOKENS,
    /** Cached ones left out. */
    COMPUTED_PROMPT_TOKENS,
    CACHED_TOKENS,
    TTFT_SECONDS_HISTOGRAM,
    E2E_SECONDS_HISTOGRAM,
    QUEUE_SECONDS_HISTOGRAM,
    PREFILL_SECONDS_HISTOGRAM,
    DECODE_SECONDS_HISTOGRAM,
    INFERENCE_SECONDS_HISTOGRAM,
    TPOT_SECONDS_HISTOGRAM,
    INTER_TOKEN_SECONDS_HISTOGRAM,
    STEP_TOKENS_HISTOGRAM,
    /** Over all requests, where the engine does not count them. */
    PREFILL_SECONDS,
    /** Over all requests, where the engine does not count them. */
    DECODE_SECONDS,
    /** Forward passes. */
    STEPS,
    PREEMPTIONS,
    DRAFTS,
    DRAFTED_TOKENS,
    ACCEPTED_TOKENS,
    /** Forward passes that checked a draft, where accepted tokens are not counted. */
    VERIFICATIONS
}
