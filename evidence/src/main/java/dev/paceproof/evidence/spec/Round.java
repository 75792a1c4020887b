package dev.paceproof.evidence.spec;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.evidence.text.Sha256;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What makes an ablation a campaign's round. Its variants are the challengers and the leader.
 *
 * @param salt published with the seed, so that the commitment to it cannot be guessed beforehand
 * @param leader its label; null while the campaign has none
 * @param seats how many challengers get pairs at a time
 * @param patchHashes by label
 */
public record Round(
        String campaignId,
        String manifestHash,
        int ordinal,
        String salt,
        @Nullable String leader,
        int seats,
        double maxDrift,
        SortedMap<String, String> patchHashes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Mix mix) {
    /**
     * How the seed that draws the prompts was made from the one that the server committed to.
     *
     * @param source where anyone can look the entropy up, such as a beacon's round
     */
    public record Mix(long committedSeed, String source, String entropy) {
        /** The first 52 bits of a hash, so that it survives programs that read JSON numbers as doubles. */
        public long seed(String salt) {
            return Long.parseLong(
                    Sha256.of(committedSeed + ":" + salt + ":" + entropy).substring(0, 13), 16);
        }
    }
}
