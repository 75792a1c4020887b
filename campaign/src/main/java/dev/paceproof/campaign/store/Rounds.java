package dev.paceproof.campaign.store;

import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.RoundState;
import dev.paceproof.api.views.Slice;
import dev.paceproof.evidence.spec.Round;
import dev.paceproof.judge.result.RoundResult;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Rounds and their seats. */
public record Rounds(Handle handle, Instant now) {
    /** The blobs of a round that ran. */
    public record Kept(String result, String evidence, String digest) {}

    public RoundRow add(Campaign campaign, long seed, String salt, List<Submission> challengers) {
        String id = Database.newId();
        handle.execute(
                "INSERT INTO rounds (id, campaign_id, ordinal, state, seed, salt, defender_id, started_at) SELECT ?, ?, count(*) + 1, ?, ?, ?, ?, ? FROM rounds WHERE campaign_id = ?",
                id,
                campaign.id(),
                RoundState.RUNNING,
                seed,
                salt,
                campaign.leaderId(),
                now,
                campaign.id());
        challengers.forEach(
                each -> handle.execute("INSERT INTO seats (round_id, submission_id) VALUES (?, ?)", id, each.id()));
        return get(id);
    }

    public void end(
            String id,
            RoundState state,
            String summary,
            @Nullable Kept kept,
            RoundResult.@Nullable Standing leadScore) {
        if (handle.execute(
                        "UPDATE rounds SET state = ?, summary = ?, lead_score = ?, ended_at = ? WHERE id = ? AND state = ?",
                        state,
                        summary,
                        leadScore,
                        now,
                        id,
                        RoundState.RUNNING)
                == 0) {
            throw new Submissions.Stale();
        }
        if (kept != null) {
            handle.execute(
                    "UPDATE rounds SET result = ?, evidence = ?, digest = ? WHERE id = ?",
                    kept.result(),
                    kept.evidence(),
                    kept.digest(),
                    id);
        }
    }

    public RoundRow get(String id) {
        return handle.select("SELECT * FROM rounds WHERE id = ?", id)
                .mapTo(RoundRow.class)
                .findOne()
                .orElseThrow(() -> Refusal.notFound("round"));
    }

    public List<RoundRow> running() {
        return handle.select("SELECT * FROM rounds WHERE state = ? ORDER BY started_at", RoundState.RUNNING)
                .mapTo(RoundRow.class)
                .list();
    }

    /** Newest first. */
    public Slice<RoundRow> list(String campaignId, Slice.Request page) {
        return Slices.of(handle, RoundRow.class, page, "rounds WHERE campaign_id = ?", "ordinal DESC", campaignId);
    }

    public int count(RoundState state) {
        return handle.select("SELECT count(*) FROM rounds WHERE state = ?", state)
                .mapTo(int.class)
                .one();
    }

    /** The first entropy stands, so a restart cannot draw other prompts. */
    public RoundRow mix(String id, Round.Mix mix) {
        handle.execute("UPDATE rounds SET mix = ? WHERE id = ? AND mix IS NULL", mix, id);
        return get(id);
    }
}
