package dev.paceproof.campaign.intake;

import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.text.Format;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Says what a submission is waiting for. */
public final class Waiting {
    private Waiting() {}

    /** Nothing once it has settled, and while a step is simply under way. */
    public static Optional<String> of(Tables tables, Submission submission) {
        if (submission.stage().settled()) {
            return Optional.empty();
        }
        CampaignRules rules = tables.campaigns().get(submission.campaignId()).rules();
        if (submission.patch() == null) {
            return Optional.of(
                    "It waits for its patch to be uploaded, until " + uploadDeadline(submission, rules) + ".");
        }
        return switch (submission.stage()) {
            case APPLIED ->
                tables.submissions()
                        .awaited(submission)
                        .map(earlier -> "It waits for submission " + earlier.id()
                                + ", which was committed first and would count as the original if the two are the same."
                                + (earlier.patch() == null
                                        ? " That one has no patch yet, and is rejected if it has none by "
                                                + uploadDeadline(earlier, rules) + "."
                                        : ""));
            case SURFACE_OK -> Optional.of("It waits for its turn to be built.");
            case BENCH_QUEUED -> Optional.of(queue(tables, submission, rules.rounds()));
            case ROUND_ASSIGNED ->
                Optional.of(
                        rules.randomness() != null
                                        && running(tables, submission)
                                                .filter(round -> round.mix() == null)
                                                .isPresent()
                                ? "Its round waits for the public randomness that draws its prompts."
                                : "Its round is running, and nothing of it is shown until it ends.");
            default -> Optional.empty();
        };
    }

    private static String queue(Tables tables, Submission submission, CampaignRules.Rounds rules) {
        List<Submission> queued = tables.submissions().at(submission.campaignId(), Stage.BENCH_QUEUED);
        Instant oldest = queued.stream()
                .map(Submission::updatedAt)
                .min(Comparator.naturalOrder())
                .orElse(submission.updatedAt());
        return "It is number "
                + (1
                        + queued.stream()
                                .filter(each -> each.position() < submission.position())
                                .count()) + " in the queue. "
                + running(tables, submission)
                        .map(round -> "Round " + round.ordinal() + " must end first.")
                        .orElse("A round starts when it has " + Format.counted(rules.size(), "challenger") + ", or at "
                                + time(oldest.plusMillis(rules.maxWaitMs())) + ", if a machine is free.");
    }

    private static Optional<RoundRow> running(Tables tables, Submission submission) {
        return tables.rounds().running().stream()
                .filter(round -> round.campaignId().equals(submission.campaignId()))
                .findFirst();
    }

    private static String uploadDeadline(Submission submission, CampaignRules rules) {
        return time(submission.committedAt().plusMillis(rules.submitters().uploadWithinMs()));
    }

    private static String time(Instant at) {
        return at.truncatedTo(ChronoUnit.SECONDS).toString().replace("T", " ").replace("Z", " UTC");
    }
}
