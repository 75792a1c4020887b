package dev.paceproof.campaign.intake;

import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Database;
import dev.paceproof.campaign.store.Details;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.Shortage;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.spec.read.CampaignReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An operator's actions on campaigns. */
public record Operator(Storage storage) {
    private static final Logger LOG = LoggerFactory.getLogger(Operator.class);

    /** Makes a draft. The weights are paths on this host. */
    public Campaign create(Path bundle, List<String> weights) throws IOException, InterruptedException {
        for (String path : weights) {
            if (!path.startsWith("/") || !Files.exists(Path.of(path))) {
                throw new Refusal(
                        Refusal.Code.BAD_REQUEST,
                        "The server's host has no weights at " + Format.quoted(path) + ". Put them there.");
            }
        }
        String blob = storage.blobs().put(bundle);
        Campaign.Weights paths = new Campaign.Weights(weights);
        CampaignFile file;
        try {
            file = CampaignFile.read(storage.campaignFile(blob, paths));
        } catch (IOException | InputException e) {
            if (Shortage.behind(e).isPresent()) {
                throw e;
            }
            LOG.warn("Bundle {} cannot be read.", blob, e);
            throw new Refusal(Refusal.Code.BAD_REQUEST, "The bundle cannot be read: " + e.getMessage());
        }
        String id = Database.newId();
        return storage.database().write(tables -> {
            tables.campaigns()
                    .add(
                            id,
                            Format.shortened(file.spec().name(), 200),
                            blob,
                            paths,
                            file.rules(),
                            file.spec().policy().ceilings(),
                            file.origin().source().commit());
            file.rules()
                    .submitters()
                    .allow()
                    .forEach(key -> tables.campaigns().setListed(id, KeyList.ALLOWED, key, true));
            return tables.campaigns().get(id);
        });
    }

    /** A worker then builds and checks its baseline, and opens it or records why not. */
    public Campaign open(String id) {
        return storage.database().write(tables -> {
            CampaignState state = tables.campaigns().get(id).state();
            if (state == CampaignState.CLOSED) {
                throw new Refusal(
                        Refusal.Code.WRONG_STATE,
                        "A closed campaign stays closed. Open a new one, and carry its submissions over.");
            }
            tables.campaigns().setOpening(id, state == CampaignState.DRAFT, null);
            return tables.campaigns().get(id);
        });
    }

    /** What was committed before still settles. */
    public Campaign close(String id) {
        return storage.database().write(tables -> {
            tables.campaigns().close(id);
            return tables.campaigns().get(id);
        });
    }

    /** A ban rejects what the key has waiting, and takes the lead from it. What is in a round runs on, and cannot lead. */
    public void setListed(String id, KeyList list, String written, boolean listed) {
        String key = CampaignReader.publicKey(written)
                .orElseThrow(
                        () -> new Refusal(
                                Refusal.Code.BAD_REQUEST,
                                "A key is written as `paceproof keygen` prints it: ed25519: and 64 hex digits, or an SS58 address."));
        storage.database().change(tables -> {
            Campaign campaign = tables.campaigns().get(id);
            tables.campaigns().setListed(id, list, key, listed);
            if (list == KeyList.BANNED && listed) {
                tables.submissions().unsettled(id, key).stream()
                        .filter(each -> each.stage() != Stage.ROUND_ASSIGNED)
                        .forEach(each -> tables.submissions()
                                .append(
                                        each,
                                        Stage.REJECTED,
                                        new Details.Ended(Reason.BANNED, "Its key was banned.", null)));
                if (campaign.leaderId() != null
                        && tables.submissions()
                                .get(campaign.leaderId())
                                .commitment()
                                .publicKey()
                                .equals(key)) {
                    tables.campaigns().setLeader(id, null, null, "The leader's key was banned.");
                }
            }
        });
    }
}
