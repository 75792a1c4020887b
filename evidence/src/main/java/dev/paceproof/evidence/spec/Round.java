package dev.paceproof.evidence.spec;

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
        SortedMap<String, String> patchHashes) {}
