package dev.paceproof.judge.rules;

/**
 * Something that a trial does, beyond what judge 1 asks of it, so that a version's gates have their evidence. The trial
 * asks its run's rule set, so a resumed run and an open campaign go on as they began.
 */
public enum Procedure {
    /** The sides of a comparison can stay up through a pair and take turns. Two URLs do so unasked. */
    TAKING_TURNS,
    /** A model's reasoning is noticed, and checks switch it off or leave room for it. */
    CHECKS_PAST_REASONING,

    /** Every side is sent only the fields that all of them take. */
    SAME_REQUEST_FIELDS,

    /** Penalties that the workload does not set are sent as neutral, so that a model's own defaults do not apply. */
    NEUTRAL_PENALTIES,

    /** Answers are scored across their reasoning marks, after the prompt as the engine rendered it. */
    SCORING_ACROSS_MARKS,

    /** A result that more launches could change gives the command that continues its run. */
    RESUME_COMMAND,
    /** Each side answers an untimed pass of prompts that the workload may lack. */
    COVERAGE_PASS,

    /** A sampled load is scored token by token, and repeated greedily. */
    SAMPLED_LOAD_CHECKS,

    /** Each side repeats part of the load with log-probabilities, for the figures on damage. */
    DAMAGE_FIGURES,

    /** A failed start is tried again, and so is a block in which the baseline failed a request. */
    REPEATS_AFTER_FAILURES,
    /** A block whose timing the host disturbed is set aside, and repeated. */
    REPEATS_AFTER_DISTURBANCES,
    /** The result lists what was not tested, and its sentence says what "correct" covers. */
    STATED_SCOPE,

    /** The baseline opens and closes every two pairs, so it has scored every answer by the time of each decision. */
    BASELINE_LAST,

    /** An ablation pairs its leader first, and every variant or challenger that gets pairs has a share of the error rate. */
    FINALISTS_IN_TURN,

    /** Under a time budget that would not hold the fewest launches, the timed load has fewer requests. */
    LOAD_FITS_BUDGET,

    /** The result says how the run's time was split among the phases. */
    TIME_BY_PHASE,

    /** Once the baseline's canaries after the load are known from two launches, its later ones leave them out. */
    FEWER_BASELINE_CANARIES,

    /** A timed comparison scores no more answers once a gate has failed. */
    SCORING_ENDS_AT_A_FAILURE,

    /** A small load carries as many riders as the fewest pairs need. */
    ENOUGH_RIDERS,

    /** A start is counted before it is tried, and the result gives the launches' speeds and what their number leaves open. */
    LAUNCHES_DESCRIBED,
    /** The result says what was dropped or guessed of a dataset, and where streams were buffered or hid their reasoning. */
    WORKLOAD_NOTES,
    /** A server's own time per token leaves out each answer's first, as the client's does. */
    SERVER_TPOT_AS_THE_CLIENTS,
    /** The result gives energy and cost, and warns of GPU memory that did not drain, a failed {@code after} command and an unhashed model. */
    HOSTING_FIGURES,

    /** A round records the switches found and the guarded settings, and a campaign publishes no path, host or private file's name. */
    GUARDED_CONTEST,

    /** The result splits the time of a request into queueing, prefill and decode, and gives a decode speed as the inverse of the mean time per token. */
    TIME_BY_STAGE
}
