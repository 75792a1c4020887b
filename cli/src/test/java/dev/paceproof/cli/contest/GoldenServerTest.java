package dev.paceproof.cli.contest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Golden;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A released server's database and blobs, after one round. */
class GoldenServerTest {
    private static final String CAMPAIGN = "47b5329ecbead7b5";
    private static final String LEADER = "c79a5d0183114a16";
    private static final String KEY = "ed25519:cf9cc2fd15007db579f9b53869d2defdefad5b4d110ad53fbf2d08505a88208e";

    @TempDir
    Path folder;

    @Test
    void stillShowsItsCampaignAndItsRoundStillVerifies() throws Exception {
        Golden.unpack("format-1-judge-1-server", folder.resolve("home"));
        try (Contest contest = new Contest(folder, null, 1000)) {
            String campaign = "/campaigns/" + CAMPAIGN;
            assertThat(contest.json("/api" + campaign).path("leader_id").asString())
                    .isEqualTo(LEADER);
            assertThat(contest.json("/api" + campaign + "/submissions")
                            .path("items")
                            .valueStream()
                            .map(each -> each.at("/commitment/title").asString() + " "
                                    + each.path("stage").asString()))
                    .containsExactlyInAnyOrder(
                            "row-order scored", "copy rejected", "denied-path rejected", "skip-layers disqualified");
            assertThat(contest.json("/api/submissions/" + LEADER).path("events"))
                    .hasSize(12);
            String round = "/rounds/"
                    + contest.json("/api" + campaign + "/rounds")
                            .at("/items/0/id")
                            .asString();
            for (String path : List.of(
                    campaign,
                    "/api" + campaign + "/bundle",
                    "/submissions/" + LEADER,
                    round,
                    round + "/entries/" + LEADER)) {
                assertThat(contest.get(path).statusCode()).as(path).isEqualTo(200);
            }
            Path evidence = Files.write(
                    folder.resolve("round.zip"),
                    contest.get("/api" + round + "/evidence").body());
            assertThat(contest.shell.run("verify --key " + KEY, evidence).status())
                    .isZero();
        }
    }
}
