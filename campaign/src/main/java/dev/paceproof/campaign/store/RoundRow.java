package dev.paceproof.campaign.store;

import dev.paceproof.api.views.RoundState;
import dev.paceproof.evidence.spec.Round;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.round.RoundJudgement;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A round as it is stored. Its seed and salt are secret while it runs.
 *
 * @param defenderId the leader when it started
 * @param result a blob, as {@code evidence} is; null for a round that never got to run
 * @param leadScore that of whoever leads after it
 */
public record RoundRow(
        String id,
        String campaignId,
        int ordinal,
        RoundState state,
        long seed,
        String salt,
        @Nullable String defenderId,
        @Nullable String summary,
        @Nullable String result,
        @Nullable String evidence,
        @Nullable String digest,
        RoundResult.@Nullable Standing leadScore,
        Instant startedAt,
        @Nullable Instant endedAt,
        Round.@Nullable Mix mix) {

    public String seedCommitment() {
        return RoundJudgement.commitment(seed, salt);
    }

    /** The seed that draws its prompts. */
    public long mixedSeed() {
        return mix == null ? seed : mix.seed(salt);
    }
}
