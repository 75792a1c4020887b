package dev.paceproof.evidence.spec;

import java.util.List;

/**
 * What a look at a dataset found, before anything was sent. It is part of the spec, so a resumed run and a campaign's rounds go
 * on reading the file as they began, whatever a later release would make of it.
 *
 * @param timedTrace whether its rows are lengths with times, which are replayed unless other traffic is asked for
 * @param timeUnit of the numbers under a key that names no unit
 * @param blockTokens how many tokens each of a row's {@code hash_ids} stands for
 * @param groupedSessions whether rows with the same session id are turns of one conversation
 * @param turnsPerRow the mean over the rows that were looked at
 * @param sharedPrefixes whether prompts begin alike
 * @param sampled whether a row sets a temperature above 0 that the workload does not override
 * @param media whether a prompt holds something other than text, which token ids cannot stand for
 * @param rows how many usable rows it has, counted only as far as the workload needs to know
 * @param tiers their names; empty where every row is in one
 */
public record DatasetFacts(
        boolean timedTrace,
        DatasetOptions.TimestampUnit timeUnit,
        int blockTokens,
        boolean groupedSessions,
        double turnsPerRow,
        boolean thinkTimes,
        boolean sharedPrefixes,
        boolean sampled,
        boolean media,
        int rows,
        List<String> tiers) {

    /** The block size of Mooncake's traces. */
    public static final int USUAL_BLOCK_TOKENS = 512;

    /** What the first release took for granted. */
    public static final DatasetFacts ASSUMED = new DatasetFacts(
            false,
            DatasetOptions.TimestampUnit.MS,
            USUAL_BLOCK_TOKENS,
            false,
            1,
            false,
            false,
            false,
            false,
            0,
            List.of());

    public DatasetFacts with(int rowCount, List<String> tierNames) {
        return new DatasetFacts(
                timedTrace,
                timeUnit,
                blockTokens,
                groupedSessions,
                turnsPerRow,
                thinkTimes,
                sharedPrefixes,
                sampled,
                media,
                rowCount,
                tierNames);
    }
}
