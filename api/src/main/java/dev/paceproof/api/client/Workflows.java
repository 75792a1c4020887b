package dev.paceproof.api.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.Event;
import dev.paceproof.api.views.Slice;
import dev.paceproof.api.views.SubmissionView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What takes more than one request. */
public record Workflows(Client client) {
    private static final int PAGE = 50;

    public interface Pages<T> {
        Slice<T> get(Slice.Request page) throws InterruptedException;
    }

    public static <T> List<T> all(Pages<T> pages) throws InterruptedException {
        List<T> all = new ArrayList<>();
        Slice<T> page;
        do {
            page = pages.get(new Slice.Request(all.size(), PAGE));
            all.addAll(page.items());
        } while (!page.items().isEmpty() && all.size() < page.total());
        return all;
    }

    public List<CampaignView> allCampaigns() throws InterruptedException {
        return all(client::campaigns);
    }

    /** Returns when the campaign has opened, or has failed to. */
    public CampaignView open(String id) throws InterruptedException {
        CampaignView campaign = client.openCampaign(id);
        while (campaign.opening()) {
            campaign = client.afterPause().campaign(id);
        }
        return campaign;
    }

    /** Both steps can be sent twice, so each is tried again if its answer is lost. */
    public SubmissionView submit(CampaignView campaign, SigningKey key, byte[] patch, String title)
            throws InterruptedException {
        return submit(campaign, key, patch, title, "", _ -> {});
    }

    /** The listener has the receipt before the upload begins, and so also when that is refused. */
    public SubmissionView submit(
            CampaignView campaign,
            SigningKey key,
            byte[] patch,
            String title,
            String proof,
            Consumer<SubmissionView> committed)
            throws InterruptedException {
        Commitment commitment = Commitment.sign(
                key, campaign.id(), requireNonNullElse(campaign.manifestHash(), ""), Commitment.hashOf(patch), title);
        SubmissionView placed = client.patient().commit(commitment, proof);
        committed.accept(placed);
        return client.patient().upload(placed.id(), patch, key);
    }

    /** Tells each event once, and returns when the submission has settled. */
    public SubmissionView follow(SubmissionView start, Consumer<Event> listener) throws InterruptedException {
        return follow(start, listener, _ -> {});
    }

    /** The same, and tells each new thing that it waits for. */
    public SubmissionView follow(SubmissionView start, Consumer<Event> listener, Consumer<String> waiting)
            throws InterruptedException {
        String awaited = null;
        SubmissionView submission = start;
        int told = 0;
        while (true) {
            List<Event> events = requireNonNull(submission.events());
            if (events.size() < told) {
                throw client.wrongAnswer("the submission has lost events");
            }
            events.subList(told, events.size()).forEach(listener);
            told = events.size();
            if (submission.waitingFor() != null && !submission.waitingFor().equals(awaited)) {
                awaited = submission.waitingFor();
                waiting.accept(awaited);
            }
            if (submission.settled()) {
                return submission;
            }
            submission = client.afterPause().submission(submission.id());
        }
    }
}
