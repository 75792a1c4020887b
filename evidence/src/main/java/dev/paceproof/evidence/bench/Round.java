package dev.paceproof.evidence.bench;

import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.spec.Traffic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One measured stretch of load.
 *
 * @param point which of the run's loads it belongs to, counted from 0
 * @param load its place on a sweep's axis
 * @param requests how many lines of the request log are its own; they follow those of the round before
 * @param recount null when the server has no tokenizer route
 * @param warnings what was noticed outside the measured requests
 */
public record Round(
        int point,
        @Nullable Double load,
        Traffic traffic,
        long requests,
        PhaseRecord phase,
        @Nullable Recount recount,
        List<String> warnings) {

    /** A few answers' lengths, as the server's usage gave them and as its tokenizer counts their text. */
    public record Recount(int answers, long usageTokens, long tokenizerTokens) {}
}
