package dev.paceproof.cli.client;

import dev.paceproof.api.client.Client;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.campaign.manifest.Bundle;
import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.engine.home.Home;
import java.io.IOException;
import java.nio.file.Path;

/** Sends a campaign's file to a server. */
public final class Drafts {
    private Drafts() {}

    public static CampaignView create(Client client, Path file, Home home) throws IOException, InterruptedException {
        CampaignFile campaign = CampaignFile.read(file);
        return client.createCampaign(
                Bundle.pack(campaign, home), campaign.baseline().weights());
    }
}
