package dev.paceproof.campaign.store;

import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.Lead;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.Slice;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Ceilings;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Campaigns, their lists of keys, and their leaders. */
public record Campaigns(Handle handle, Instant now) {

    public void add(
            String id,
            String name,
            String bundle,
            Campaign.Weights weights,
            CampaignRules rules,
            Ceilings ceilings,
            String commit) {
        handle.execute(
                "INSERT INTO campaigns (id, name, state, bundle, weights, rules, ceilings, source_commit, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                id,
                name,
                CampaignState.DRAFT,
                bundle,
                weights,
                rules,
                ceilings,
                commit,
                now);
    }

    public Campaign get(String id) {
        return handle.select("SELECT * FROM campaigns WHERE id = ?", id)
                .mapTo(Campaign.class)
                .findOne()
                .orElseThrow(() -> Refusal.notFound("campaign"));
    }

    public Slice<Campaign> list(Slice.Request page) {
        return Slices.of(handle, Campaign.class, page, "campaigns", "created_at DESC, id");
    }

    public List<Campaign> opening() {
        return handle.select("SELECT * FROM campaigns WHERE opening ORDER BY created_at")
                .mapTo(Campaign.class)
                .list();
    }

    /** Those that may yet have a round: the open ones, and closed ones with a submission that has not settled. */
    public List<Campaign> unsettled() {
        return handle.select(
                        "SELECT * FROM campaigns WHERE state = ? OR id IN (SELECT campaign_id FROM submissions WHERE settled_at IS NULL)",
                        CampaignState.OPEN)
                .mapTo(Campaign.class)
                .list();
    }

    public void setOpening(String id, boolean opening, @Nullable String problem) {
        handle.execute("UPDATE campaigns SET opening = ?, problem = ? WHERE id = ?", opening, problem, id);
    }

    public void open(String id, String manifestHash) {
        handle.execute(
                "UPDATE campaigns SET state = ?, opening = FALSE, manifest_hash = ?, opened_at = ? WHERE id = ? AND opening",
                CampaignState.OPEN,
                manifestHash,
                now,
                id);
    }

    public void setRules(String id, CampaignRules rules, Ceilings ceilings) {
        handle.execute("UPDATE campaigns SET rules = ?, ceilings = ? WHERE id = ?", rules, ceilings, id);
    }

    public void close(String id) {
        handle.execute(
                "UPDATE campaigns SET state = ?, opening = FALSE, closed_at = ? WHERE id = ? AND closed_at IS NULL",
                CampaignState.CLOSED,
                now,
                id);
    }

    public void setListed(String id, KeyList list, String key, boolean listed) {
        handle.execute(
                listed
                        ? "INSERT INTO listed_keys (campaign_id, list, public_key) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
                        : "DELETE FROM listed_keys WHERE campaign_id = ? AND list = ? AND public_key = ?",
                id,
                list,
                key);
    }

    public boolean isListed(String id, KeyList list, String key) {
        return handle.select(
                                "SELECT count(*) FROM listed_keys WHERE campaign_id = ? AND list = ? AND public_key = ?",
                                id,
                                list,
                                key)
                        .mapTo(int.class)
                        .one()
                > 0;
    }

    public List<String> listed(String id, KeyList list) {
        return handle.select(
                        "SELECT public_key FROM listed_keys WHERE campaign_id = ? AND list = ? ORDER BY public_key",
                        id,
                        list)
                .mapTo(String.class)
                .list();
    }

    public void setLeader(String id, @Nullable String submissionId, @Nullable String roundId, String reason) {
        handle.execute("UPDATE campaigns SET leader_id = ? WHERE id = ?", submissionId, id);
        handle.execute(
                "INSERT INTO leaders (campaign_id, number, submission_id, round_id, reason, at) SELECT ?, count(*) + 1, ?, ?, ?, ? FROM leaders WHERE campaign_id = ?",
                id,
                submissionId,
                roundId,
                reason,
                now,
                id);
    }

    public Slice<Lead> leaders(String id, Slice.Request page) {
        return Slices.of(handle, Lead.class, page, "leaders WHERE campaign_id = ?", "number DESC", id);
    }
}
