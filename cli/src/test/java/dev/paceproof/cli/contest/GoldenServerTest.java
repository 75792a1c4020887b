package dev.paceproof.cli.contest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Golden;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.Seals;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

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

    @Test
    void theSecondDatabaseKeepsItsEntropyItsReceiptAndItsWeights() throws Exception {
        Golden.unpack("format-1-judge-5-server", folder.resolve("home"));
        try (Contest contest = new Contest(folder, null, 1000)) {
            String campaign = "/api/campaigns/2f82773f359343c9";
            JsonNode round = contest.json(campaign + "/rounds").at("/items/0");
            assertThat(round.at("/mix/entropy").asString()).isEqualTo("c0ffee");
            Path evidence = Files.write(
                    folder.resolve("round.zip"),
                    contest.get("/api/rounds/" + round.path("id").asString() + "/evidence")
                            .body());
            assertThat(contest.shell
                            .run(
                                    "verify --key ed25519:6cd848a743cea36be8ca0277a39267099e1582452e8ff1ab5161cc0f8289b622",
                                    evidence)
                            .status())
                    .isZero();
            for (Path signed : List.of(
                    folder.resolve("home/receipts/leader.json"),
                    Files.write(
                            folder.resolve("weights.json"),
                            contest.get(campaign + "/weights").body()))) {
                assertThat(contest.shell
                                .run("verify --server " + contest.url(), signed)
                                .status())
                        .isZero();
            }

            // The server itself could seal and sign a round whose prompts did not come from the entropy that it names.
            Path forged = folder.resolve("forged");
            Archives.unpack(Files.newInputStream(evidence), forged);
            RunFolder run = RunFolder.open(forged);
            String[] sealed = run.seals().names().stream()
                    .filter(name -> !name.equals(RunFolder.RESULT))
                    .toArray(String[]::new);
            for (String name : List.of(RunFolder.SPEC, RunFolder.RESULT)) {
                Files.writeString(
                        forged.resolve(name),
                        Files.readString(forged.resolve(name)).replace("c0ffee", "decaf"));
            }
            Files.delete(forged.resolve(Seals.FILE));
            run.seals().add(sealed);
            run.seals().add(RunFolder.RESULT);
            assertThat(contest.shell
                            .run("verify --json", forged)
                            .json()
                            .path("problems")
                            .toString())
                    .contains("public entropy");
        }
    }
}
