package dev.paceproof.campaign.intake;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.CarryOverViews.Item;
import dev.paceproof.api.views.CarryOverViews.Outcome;
import dev.paceproof.api.views.CarryOverViews.Request;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.gates.PatchGates;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Details;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.source.Commit;
import dev.paceproof.engine.source.Tree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Enters a closed campaign's submissions into an open one, in their order. They pass every gate again, but need no place on the allow-list or in the quota. */
public record CarryOver(Storage storage) {
    public Outcome run(String campaignId, Request request) throws IOException, InterruptedException {
        if (Stream.of(request.sourceCampaignId(), request.operator(), request.reason(), request.evidenceRef())
                .anyMatch(text -> text == null || text.isBlank() || text.length() > 500)) {
            throw new Refusal(
                    Refusal.Code.BAD_REQUEST,
                    "A carry-over needs its source campaign, an operator, a reason and an evidence link, each of at most 500 characters.");
        }
        Campaign target = storage.database().read(tables -> tables.campaigns().get(campaignId));
        Intake.requireOpen(target);
        List<Item> items = new ArrayList<>();
        for (Submission old : storage.database().read(tables -> chosen(tables, request))) {
            Item item = storage.database().write(tables -> carry(tables, target, old, request));
            items.add(request.dryRun() && item.carried() ? new Item(old.id(), true, null, foresee(target, old)) : item);
        }
        return new Outcome(request.dryRun(), items);
    }

    private static List<Submission> chosen(Tables tables, Request request) {
        if (tables.campaigns().get(request.sourceCampaignId()).state() != CampaignState.CLOSED) {
            throw new Refusal(
                    Refusal.Code.WRONG_STATE,
                    "Submissions are carried over only from a closed campaign. Close it first.");
        }
        List<String> ids = requireNonNullElse(request.submissionIds(), List.of());
        List<Submission> named = ids.stream()
                .distinct()
                .map(tables.submissions()::get)
                .sorted(Comparator.comparingInt(Submission::position))
                .toList();
        if (named.stream().anyMatch(each -> !each.campaignId().equals(request.sourceCampaignId()))) {
            throw Refusal.notFound("submission in the source campaign");
        }
        return ids.isEmpty() ? tables.submissions().at(request.sourceCampaignId(), Stage.SCORED) : named;
    }

    private static Item carry(Tables tables, Campaign target, Submission old, Request request) {
        String obstacle = old.patch() == null
                ? "It has no patch."
                : tables.campaigns()
                                .isListed(
                                        target.id(),
                                        KeyList.BANNED,
                                        old.commitment().publicKey())
                        ? "Its key is banned."
                        : tables.submissions()
                                .find(target.id(), old.commitment())
                                .map(there -> "It was carried over before, as " + there.id() + ".")
                                .orElse(null);
        if (obstacle != null || request.dryRun()) {
            return new Item(old.id(), obstacle == null, null, obstacle);
        }
        Submission added = tables.submissions()
                .add(
                        target,
                        old.commitment(),
                        new Details.CarriedOver(
                                request.operator(),
                                request.reason(),
                                request.evidenceRef(),
                                old.campaignId(),
                                old.id(),
                                old.fingerprint()));
        tables.submissions().setPatch(added.id(), requireNonNull(old.patch()));
        return new Item(old.id(), true, added.id(), null);
    }

    private @Nullable String foresee(Campaign target, Submission old) throws IOException, InterruptedException {
        byte[] patch = storage.blobs().get(requireNonNull(old.patch()));
        PatchGates gates = new PatchGates(target.rules());
        try (Tree tree = Commit.of(storage.read(target, 0).origin().source(), storage.home())
                .tree()) {
            gates.checkSize(patch.length);
            tree.apply(patch);
            gates.checkChanges(tree);
            return null;
        } catch (Rejection e) {
            return "It would be rejected. " + e.sentence();
        }
    }
}
