package dev.paceproof.cli.contest;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.campaign.manifest.Bundle;
import dev.paceproof.campaign.manifest.Manifest;
import dev.paceproof.cli.client.Client;
import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Sha256;
import dev.paceproof.server.api.Views;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Downloads a campaign into a folder. */
record Fetch(Context context, Client client) {
    /** Gives the campaign's file. */
    Path into(Path folder, String id) throws InterruptedException {
        if (Files.exists(folder) && requireNonNullElse(folder.toFile().list(), new String[] {""}).length > 0) {
            throw new InputException(folder + " is in use. Name a new folder with --out.");
        }
        Views.CampaignView campaign = client.get(Client.campaign(id), Views.CampaignView.class);
        if (campaign.manifestHash() == null) {
            throw new InputException("The campaign has not been opened, so it has no manifest yet.");
        }
        byte[] manifest = client.download(Client.campaign(id) + "/manifest", Map.of());
        try {
            if (!Sha256.of(manifest).equals(campaign.manifestHash())) {
                throw new IOException("its manifest does not have its hash");
            }
            Path file = Bundle.unpack(client.download(Client.campaign(id) + "/bundle", Map.of()), folder, true);
            Files.write(folder.resolve(Bundle.MANIFEST), manifest);
            Json.MAPPER.readValue(manifest, Manifest.class).terms().files().forEach((name, hash) -> {
                if (name.startsWith(Bundle.WEIGHTS)) {
                    context.say(
                            "Put the weights, or a link to them, at " + folder + "/" + name + " (hash " + hash + ").");
                }
            });
            return file;
        } catch (IOException e) {
            throw new InputException("The campaign cannot be fetched into " + folder + ": " + e.getMessage() + ".", e);
        }
    }
}
