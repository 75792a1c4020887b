package dev.paceproof.api.views;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the route that carries submissions over from a closed campaign takes and gives. */
public final class CarryOverViews {
    private CarryOverViews() {}

    /** With no ids, every submission that was scored. */
    public record Request(
            String sourceCampaignId,
            @Nullable List<String> submissionIds,
            String operator,
            String reason,
            String evidenceRef,
            boolean dryRun) {}

    /**
     * What became of one, or would.
     *
     * @param submissionId the new one; null in a dry run, and when it is left out
     * @param note why it is left out, or in a dry run why the gates would reject it
     */
    public record Item(
            String sourceSubmissionId,
            boolean carried,
            @Nullable String submissionId,
            @Nullable String note) {}

    public record Outcome(boolean dryRun, List<Item> items) {}
}
