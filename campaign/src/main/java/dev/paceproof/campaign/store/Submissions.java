package dev.paceproof.campaign.store;

import static java.util.stream.Collectors.joining;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.views.Event;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.Slice;
import dev.paceproof.api.views.Stage;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.evidence.text.Ss58;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Submissions and their events. */
public record Submissions(Handle handle, Instant now) {
    private static final Logger LOG = LoggerFactory.getLogger(Submissions.class);

    /** The submission has moved on since it was read, so whoever read it has nothing left to do. */
    public static final class Stale extends RuntimeException {}

    /** Takes the next place in the campaign's log. */
    public Submission add(Campaign campaign, Commitment commitment, Details.@Nullable CarriedOver carried) {
        return add(campaign, commitment, carried, null);
    }

    /** The same, with what its admission said. */
    public Submission add(
            Campaign campaign,
            Commitment commitment,
            Details.@Nullable CarriedOver carried,
            Details.@Nullable Admitted admitted) {
        Optional<Submission> last =
                list(campaign.id(), new Slice.Request(0, 1)).items().stream().findFirst();
        int position = last.map(Submission::position).orElse(0) + 1;
        String logHash = Sha256.of(String.join(
                "\n",
                last.map(Submission::logHash).orElse(campaign.manifestHash()),
                commitment.publicKey(),
                commitment.message()));
        String id = Database.newId();
        handle.execute(
                "INSERT INTO submissions (id, campaign_id, position, log_hash, public_key, nonce, commitment, stage, committed_at, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                id,
                campaign.id(),
                position,
                logHash,
                commitment.publicKey(),
                commitment.nonce(),
                commitment,
                Stage.COMMITTED,
                now,
                now);
        return append(
                get(id),
                Stage.COMMITTED,
                new Details.Committed(
                        commitment.publicKey(),
                        commitment.patchHash(),
                        commitment.signature(),
                        position,
                        logHash,
                        carried == null ? "submitter" : "operator_carryover",
                        carried,
                        Ss58.address(commitment.publicKey()),
                        admitted));
    }

    /** The only way to change a stage. The detail is one of {@link Details}. */
    public Submission append(Submission read, Stage stage, Record detail) {
        if (handle.execute(
                        "UPDATE submissions SET stage = ?, events = events + 1, faults = 0, retry_at = NULL, updated_at = ?, settled_at = coalesce(settled_at, ?) WHERE id = ? AND events = ?",
                        stage,
                        now,
                        stage.settled() ? now : null,
                        read.id(),
                        read.events())
                == 0) {
            throw new Stale();
        }
        handle.execute(
                "INSERT INTO events (submission_id, number, stage, at, detail) VALUES (?, ?, ?, ?, ?)",
                read.id(),
                read.events() + 1,
                stage,
                now,
                Json.MAPPER.writeValueAsString(detail));
        switch (detail) {
            case Details.SurfaceOk passed ->
                handle.execute(
                        "UPDATE submissions SET fingerprint = ? WHERE id = ?", passed.patchFingerprint(), read.id());
            case Details.Pushed pushed ->
                handle.execute("UPDATE submissions SET image = ? WHERE id = ?", pushed.imageRef(), read.id());
            case Details.Queued queued
            when queued.afterRoundId() != null ->
                handle.execute("UPDATE submissions SET requeues = requeues + 1 WHERE id = ?", read.id());
            case Details.Scored scored ->
                handle.execute(
                        "UPDATE submissions SET standing = ?, score = ?, sentence = ? WHERE id = ?",
                        scored.standing(),
                        scored.standing().score(),
                        scored.reason(),
                        read.id());
            case Details.Ended ended ->
                handle.execute(
                        "UPDATE submissions SET reason = ?, sentence = ?, standing = NULL, score = NULL WHERE id = ?",
                        ended.reason(),
                        ended.sentence(),
                        read.id());
            default -> {}
        }
        LOG.info("Submission {} of {} moves to {}.", read.id(), read.campaignId(), Json.word(stage));
        return get(read.id());
    }

    public void setPatch(String id, String blob) {
        handle.execute("UPDATE submissions SET patch = ? WHERE id = ? AND patch IS NULL", blob, id);
    }

    public void setLog(String id, String blob) {
        handle.execute("UPDATE submissions SET log = ? WHERE id = ?", blob, id);
    }

    public void noteFault(String id, Duration pause) {
        handle.execute("UPDATE submissions SET faults = faults + 1, retry_at = ? WHERE id = ?", now.plus(pause), id);
    }

    public Submission get(String id) {
        return find(id).orElseThrow(() -> Refusal.notFound("submission"));
    }

    public Optional<Submission> find(String id) {
        return select("id = ?", id).stream().findFirst();
    }

    public Optional<Submission> find(String campaignId, Commitment commitment) {
        return select(
                        "campaign_id = ? AND public_key = ? AND nonce = ?",
                        campaignId,
                        commitment.publicKey(),
                        commitment.nonce())
                .stream()
                .findFirst();
    }

    public List<Event> events(String id) {
        return handle.select("SELECT * FROM events WHERE submission_id = ? ORDER BY number", id)
                .mapTo(Event.class)
                .list();
    }

    /** Newest first. */
    public Slice<Submission> list(String campaignId, Slice.Request page) {
        return Slices.of(
                handle, Submission.class, page, "submissions WHERE campaign_id = ?", "position DESC", campaignId);
    }

    /** Those with a score, best first, less those of banned keys. */
    public Slice<Submission> ranked(String campaignId, Slice.Request page) {
        return Slices.of(
                handle,
                Submission.class,
                page,
                "submissions WHERE campaign_id = ? AND score IS NOT NULL AND public_key NOT IN (SELECT public_key FROM listed_keys WHERE campaign_id = ? AND list = ?)",
                "score DESC, position",
                campaignId,
                campaignId,
                KeyList.BANNED);
    }

    /** Oldest first, over all campaigns, less those that wait for another try. */
    public List<Submission> ready(Stage first, Stage last) {
        return select(
                "stage IN " + range(first, last) + " AND coalesce(retry_at, 0) <= ? ORDER BY committed_at, position",
                now);
    }

    public List<Submission> at(String campaignId, Stage stage) {
        return select("stage = ? AND campaign_id = ? ORDER BY position", stage, campaignId);
    }

    public List<Submission> seatedIn(String roundId) {
        return select("id IN (SELECT submission_id FROM seats WHERE round_id = ?) ORDER BY position", roundId);
    }

    public List<Submission> unsettled(String campaignId, String key) {
        return select(
                "stage IN " + range(Stage.COMMITTED, Stage.ROUND_ASSIGNED) + " AND campaign_id = ? AND public_key = ?",
                campaignId,
                key);
    }

    /** The first earlier commitment that may yet turn out to be the original. */
    public Optional<Submission> awaited(Submission later) {
        return select(
                        "stage IN " + range(Stage.COMMITTED, Stage.APPLIED)
                                + " AND campaign_id = ? AND position < ? ORDER BY position LIMIT 1",
                        later.campaignId(),
                        later.position())
                .stream()
                .findFirst();
    }

    public boolean isSpent(String proofHash) {
        return handle.select("SELECT count(*) FROM proofs WHERE hash = ?", proofHash)
                        .mapTo(int.class)
                        .one()
                > 0;
    }

    public void spend(String proofHash, String id) {
        handle.execute("INSERT INTO proofs (hash, submission_id) VALUES (?, ?)", proofHash, id);
    }

    /** One that never ran, or that Paceproof failed, is no original. */
    public Optional<Submission> original(Submission later, String fingerprint) {
        return select(
                        "campaign_id = ? AND fingerprint = ? AND position < ? AND stage NOT IN (?, ?) ORDER BY position LIMIT 1",
                        later.campaignId(),
                        fingerprint,
                        later.position(),
                        Stage.REJECTED,
                        Stage.INFRA_FAILED)
                .stream()
                .findFirst();
    }

    public int count(String campaignId, Stage stage) {
        return handle.select("SELECT count(*) FROM submissions WHERE stage = ? AND campaign_id = ?", stage, campaignId)
                .mapTo(int.class)
                .one();
    }

    public int count(Stage stage) {
        return handle.select("SELECT count(*) FROM submissions WHERE stage = ?", stage)
                .mapTo(int.class)
                .one();
    }

    private List<Submission> select(String where, Object... arguments) {
        return handle.select("SELECT * FROM submissions WHERE " + where, arguments)
                .mapTo(Submission.class)
                .list();
    }

    /** An SQL list of the stages from one to another. */
    private static String range(Stage first, Stage last) {
        return EnumSet.range(first, last).stream()
                .map(stage -> "'" + stage + "'")
                .collect(joining(", ", "(", ")"));
    }
}
