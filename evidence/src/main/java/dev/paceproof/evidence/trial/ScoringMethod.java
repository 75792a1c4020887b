package dev.paceproof.evidence.trial;

/** How a baseline can score an answer. */
public enum ScoringMethod {
    /** It gives the log-probabilities of a whole text in one request. */
    PROMPT_LOGPROBS,
    /** It continues greedily from the answer's prefix, and restarts wherever the two part. */
    STEPPING,
    /** It offers nothing to score with, so only the texts can be compared. */
    TEXT
}
