package dev.paceproof.campaign.store;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.judge.result.RoundResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each kind of event records. All of it is public. */
public final class Details {
    private Details() {}

    /** The source is {@code submitter} or {@code operator_carryover}. */
    public record Committed(
            String publicKey,
            String patchHash,
            String signature,
            int position,
            String logHash,
            String source,
            @JsonUnwrapped @Nullable CarriedOver carriedOver,
            String address,
            @JsonUnwrapped @Nullable Admitted admitted) {}

    /** What the operator's admission command said. The order is its own, such as a block number. */
    public record Admitted(String identity, long order) {}

    public record CarriedOver(
            String operator,
            String reason,
            String evidenceRef,
            String sourceCampaignId,
            String sourceSubmissionId,
            @Nullable String patchFingerprint) {}

    public record PickedUp(long waitedMs) {}

    public record Fetched(int size, String patchHash) {}

    public record Verified(String identity, String patchHash) {}

    public record Applied(String commit, String tree) {}

    public record SurfaceOk(List<String> files, String patchFingerprint, boolean apiChecked) {}

    public record Building(String toolchain, boolean sandboxed) {}

    /** The time is zero when the same files had been built before. */
    public record Pushed(String imageRef, String imageDigest, long buildMs) {}

    public record Built(String imageRef, String imageTag, String buildLog) {}

    /** Both are null the first time. */
    public record Queued(
            @Nullable String afterRoundId, @Nullable String sentence) {}

    public record Assigned(String roundId, int ordinal, String seedCommitment) {}

    public record Scored(
            String roundId,
            int ordinal,
            @JsonUnwrapped RoundResult.Standing standing,
            boolean leader,
            @Nullable String reason) {}

    public record Ended(
            Reason reason, String sentence, @Nullable String roundId) {}
}
