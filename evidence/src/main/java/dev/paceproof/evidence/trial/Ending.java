package dev.paceproof.evidence.trial;

/**
 * Why no more blocks were run. The judge cannot know this from the blocks alone.
 *
 * @param elapsedMs the run's whole working time
 */
public record Ending(Reason reason, String message, long elapsedMs) {
    public enum Reason {
        JUDGED,
        TIME_BUDGET,
        /** Never in a run's files: evidence is being judged under a policy that asks for more than it holds. */
        EVIDENCE_ENDED,
        /** Only in evidence of the first release. Such a failure now leaves a run with no ending. */
        OWN_FAILURE
    }
}
