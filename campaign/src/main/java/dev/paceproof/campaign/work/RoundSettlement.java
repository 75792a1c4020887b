package dev.paceproof.campaign.work;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.RoundState;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Details;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Rounds;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a round's result into events and a leader, all in one transaction. */
record RoundSettlement(Tables tables, RoundRow round) {
    void of(RoundResult result, Rounds.Kept kept) {
        if (result.outcome() != RoundResult.Outcome.SCORED) {
            asVoid(result.summary(), kept);
            return;
        }
        String leader = Optional.ofNullable(result.leader())
                .filter(id -> !isBanned(tables.submissions().get(id)))
                .orElse(null);
        String before = campaign().leaderId();
        if (leader == null
                && result.leader() != null
                && before != null
                && requireNonNull(result.entries().get(before)).standing().score() != null) {
            leader = before;
        }
        tables.rounds()
                .end(
                        round.id(),
                        RoundState.SCORED,
                        result.summary(),
                        kept,
                        leader == null
                                ? null
                                : requireNonNull(result.entries().get(leader)).standing());
        if (!Objects.equals(leader, before)) {
            tables.campaigns()
                    .setLeader(
                            round.campaignId(),
                            leader,
                            round.id(),
                            leader == null ? "The leader failed a gate or a ceiling." : result.summary());
        }
        for (Map.Entry<String, RoundResult.Entry> entry : result.entries().entrySet()) {
            settle(
                    tables.submissions().get(entry.getKey()),
                    entry.getValue(),
                    entry.getKey().equals(leader));
        }
    }

    private void settle(Submission submission, RoundResult.Entry entry, boolean leads) {
        String reason = entry.reasons().stream().findFirst().orElse(null);
        if (!entry.judged()) {
            requeue(submission, "The round could not judge it. " + requireNonNullElse(reason, ""));
        } else if (entry.standing().verdict() == VariantVerdict.INCORRECT) {
            tables.submissions()
                    .append(
                            submission,
                            Stage.DISQUALIFIED,
                            new Details.Ended(Reason.INCORRECT, requireNonNull(reason), round.id()));
        } else {
            tables.submissions()
                    .append(
                            submission,
                            Stage.SCORED,
                            new Details.Scored(round.id(), round.ordinal(), entry.standing(), leads, reason));
        }
    }

    void asVoid(String sentence, Rounds.@Nullable Kept kept) {
        tables.rounds().end(round.id(), RoundState.VOID, sentence, kept, null);
        tables.submissions().seatedIn(round.id()).forEach(each -> requeue(each, sentence));
    }

    private void requeue(Submission submission, String sentence) {
        if (isBanned(submission)) {
            tables.submissions()
                    .append(
                            submission,
                            Stage.REJECTED,
                            new Details.Ended(Reason.BANNED, "Its key was banned.", round.id()));
        } else if (submission.requeues() < campaign().rules().rounds().maxRequeues()) {
            tables.submissions().append(submission, Stage.BENCH_QUEUED, new Details.Queued(round.id(), sentence));
        } else {
            tables.submissions()
                    .append(
                            submission,
                            Stage.INFRA_FAILED,
                            new Details.Ended(
                                    Reason.ROUNDS_VOID,
                                    "It has had " + Format.counted(submission.requeues() + 1, "round")
                                            + " without a verdict. " + sentence,
                                    round.id()));
        }
    }

    private Campaign campaign() {
        return tables.campaigns().get(round.campaignId());
    }

    private boolean isBanned(Submission submission) {
        return tables.campaigns()
                .isListed(
                        round.campaignId(),
                        KeyList.BANNED,
                        submission.commitment().publicKey());
    }
}
