package dev.paceproof.api.views;

import dev.paceproof.evidence.spec.Round;
import dev.paceproof.judge.result.RoundResult;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The seed, the salt and the mix are null until it ends. Lists leave the result out. */
public record RoundView(
        String id,
        String campaignId,
        int ordinal,
        RoundState state,
        @Nullable String summary,
        String seedCommitment,
        @Nullable Long seed,
        @Nullable String salt,
        @Nullable String evidenceDigest,
        RoundResult.@Nullable Standing leadScore,
        Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable JsonNode result,
        Round.@Nullable Mix mix) {}
