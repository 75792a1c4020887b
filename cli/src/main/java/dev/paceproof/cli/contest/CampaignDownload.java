package dev.paceproof.cli.contest;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.client.Client;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.campaign.manifest.Bundle;
import dev.paceproof.campaign.manifest.FetchedCampaign;
import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.core.JacksonException;

/** Downloads a campaign into a folder. */
record CampaignDownload(Context context, Client client) {
    /** Gives the campaign's file. */
    Path into(Path folder, String id) throws InterruptedException {
        if (Files.exists(folder) && requireNonNullElse(folder.toFile().list(), new String[] {""}).length > 0) {
            throw new InputException(folder + " is in use. Name a new folder with --out.");
        }
        CampaignView campaign = client.campaign(id);
        if (campaign.manifestHash() == null) {
            throw new InputException("The campaign has not been opened, so it has no manifest yet.");
        }
        byte[] manifest = client.manifest(id);
        if (!Sha256.of(manifest).equals(campaign.manifestHash())) {
            throw client.wrongAnswer("the campaign's manifest does not have its hash");
        }
        byte[] bundle = client.bundle(id);
        try {
            FetchedCampaign fetched = FetchedCampaign.write(bundle, manifest, folder);
            fetched.manifest().terms().files().forEach((name, hash) -> {
                if (name.startsWith(Bundle.WEIGHTS)) {
                    context.say(
                            "Put the weights, or a link to them, at " + folder + "/" + name + " (hash " + hash + ").");
                }
            });
            return fetched.file();
        } catch (Archives.Malformed | JacksonException e) {
            throw client.wrongAnswer("the campaign's bundle or manifest cannot be read");
        } catch (IOException e) {
            throw new InputException("The campaign cannot be fetched into " + folder + ": " + e.getMessage() + ".", e);
        }
    }
}
