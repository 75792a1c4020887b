package dev.paceproof.campaign.manifest;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.CampaignReader;
import dev.paceproof.spec.read.JobReader;
import dev.paceproof.spec.read.WorkloadKeys;
import dev.paceproof.trial.datasets.LocalDatasets;
import java.nio.file.Path;
import java.util.Map;

/** A campaign's file, read. Its spec has the baseline alone. */
public record CampaignFile(Path file, TrialSpec spec, CampaignRules rules) {
    public static CampaignFile read(Path file) {
        return read(file, 0);
    }

    /** The seed draws the checks' tasks. No API key is taken from the environment, since a submitted engine gets no secret. */
    public static CampaignFile read(Path file, long seed) {
        Settings settings = Settings.of(file);
        settings.override(WorkloadKeys.SEED, "the round", seed);
        return new CampaignFile(
                file.toAbsolutePath().normalize(),
                new JobReader(Job.ROUND)
                        .read(settings, Map.of(), new LocalDatasets(Home.fromEnvironment(), System.getenv(), _ -> {})),
                CampaignReader.rules(settings));
    }

    /** For a submitter: a fetched campaign is read as its manifest froze it. */
    public static CampaignFile readAtHome(Path file) {
        return FetchedCampaign.at(file).map(FetchedCampaign::read).orElseGet(() -> read(file));
    }

    public Path folder() {
        return requireNonNull(file.getParent());
    }

    public Side baseline() {
        return spec.side(Side.BASELINE);
    }

    public Origin origin() {
        return baseline().origin().orElseThrow();
    }
}
