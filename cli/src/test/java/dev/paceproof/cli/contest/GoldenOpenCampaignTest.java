package dev.paceproof.cli.contest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.api.client.Client;
import dev.paceproof.api.client.Workflows;
import dev.paceproof.api.views.RoundState;
import dev.paceproof.api.views.RoundView;
import dev.paceproof.api.views.Slice;
import dev.paceproof.api.views.Stage;
import dev.paceproof.api.views.SubmissionView;
import dev.paceproof.cli.Golden;
import dev.paceproof.cli.Shell;
import dev.paceproof.cli.demo.CampaignDemo;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.testing.tags.RealService;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * The state folder of the first release, stopped with an open campaign and a submission that waits for a round. Its
 * images hold source that is compiled at each launch, so that they run on any host.
 */
@RealService
class GoldenOpenCampaignTest {
    private static final String CAMPAIGN = "cb9262bac2c9bd2f";
    private static final String QUEUED = "90eff4dbc190dd6d";
    private static final Instant AFTER_THE_WAIT = Instant.parse("2027-01-01T00:00:00Z");

    @TempDir
    Path folder;

    @Test
    @Timeout(600)
    void itsRoundRunsOnTheFrozenTermsAndIsScoredByJudgeOne() throws Exception {
        Contest.requireSandbox(folder);
        Golden.unpack("format-1-judge-1-open-campaign", folder.resolve("home"));
        InstantSource clock =
                InstantSource.offset(InstantSource.system(), Duration.between(Instant.now(), AFTER_THE_WAIT));

        try (RunningServer serving = Contest.serve(folder, clock, null, 1000)) {
            Client client = new Client(serving.url().toString(), "");
            SubmissionView settled = new Workflows(client).follow(client.submission(QUEUED), _ -> {});

            assertThat(settled.stage()).as(settled.sentence()).isEqualTo(Stage.SCORED);
            List<RoundView> rounds =
                    client.rounds(CAMPAIGN, new Slice.Request(0, 9)).items();
            assertThat(rounds).extracting(RoundView::state).containsExactly(RoundState.SCORED);
            assertThat(Sha256.of(client.manifest(CAMPAIGN)))
                    .isEqualTo(settled.commitment().manifestHash());

            Archives.unpack(
                    new ByteArrayInputStream(
                            client.roundEvidence(rounds.getFirst().id())),
                    folder.resolve("round"));
            RunFolder round = RunFolder.open(folder.resolve("round"));
            assertThat(round.header().judgeVersion()).isOne();
            Shell shell = new Shell(folder, Map.of());
            assertThat(shell.run("verify", round.root()).status()).isZero();

            JsonNode frozen = Json.MAPPER.readTree(client.manifest(CAMPAIGN)).at("/terms/trial");
            TrialSpec opened = Json.MAPPER.treeToValue(frozen, TrialSpec.class);
            TrialSpec ran = round.read(RunFolder.SPEC, TrialSpec.class);
            assertThat(ran.workload()).isEqualTo(opened.workload());
            assertThat(ran.policy()).isEqualTo(opened.policy());
            assertThat(ran.checks())
                    .usingRecursiveComparison()
                    .ignoringFields("suites")
                    .withEqualsForType(JsonNode::equals, JsonNode.class)
                    .isEqualTo(opened.checks());
            assertThat(ran.checks().suites().getFirst().tasks())
                    .isNotEqualTo(opened.checks().suites().getFirst().tasks())
                    .hasSize(12)
                    .allMatch(task -> task.category().equals("arithmetic"));

            assertThat(shell.run("campaign fetch " + CAMPAIGN + " --out", folder.resolve("fetched"))
                            .status())
                    .isZero();
            Path patch = CampaignDemo.write(folder.resolve("example")).resolveSibling("patches/row-order.patch");
            Shell.Ran plan = shell.run(
                    "compare --dry-run --json --requests 9 --seed " + ran.seed() + " --patch " + patch,
                    folder.resolve("fetched/campaign.json"));
            TrialSpec rehearsed = Json.MAPPER.treeToValue(plan.json().path("spec"), TrialSpec.class);
            assertThat(rehearsed.checks()).as(plan.err()).isEqualTo(ran.checks());
            assertThat(rehearsed.policy()).isEqualTo(ran.policy());
            assertThat(rehearsed.workload().traffic().requests()).isEqualTo(9);

            Path manifest = folder.resolve("fetched/manifest.json");
            Files.writeString(
                    manifest,
                    Json.pretty(Json.MAPPER.readTree(manifest).asObject().put("judge_version", 99)));
            assertThat(shell.run("compare --dry-run --patch " + patch, folder.resolve("fetched/campaign.json"))
                            .err())
                    .contains("needs version 99 of the judge");
        }
    }
}
