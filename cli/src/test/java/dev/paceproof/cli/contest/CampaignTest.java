package dev.paceproof.cli.contest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.Stage;
import dev.paceproof.cli.Shell;
import dev.paceproof.cli.jobs.Processes;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.testing.services.LocalRegistry;
import dev.paceproof.testing.services.Tools;
import dev.paceproof.testing.tags.RealService;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Whole contests, on the real example engine in the real sandbox. */
@Timeout(400)
class CampaignTest {
    @TempDir
    Path folder;

    @Test
    @RealService
    void theDemosFivePatchesEndAsExpected() {
        Contest.requireSandbox(folder);

        Shell.Ran ran = new Shell(folder, Map.of()).run("demo campaign --json");

        assertThat(ran.json().findValuesAsString("found"))
                .as(ran.err())
                .containsExactly("leads", "scored", "incorrect", "duplicate", "path_denied");
        assertThat(ran.status()).isZero();
    }

    @Test
    @RealService
    void aSubmitterRehearsesLeadsAndDefendsAndAnyoneCanCheckTheRound() throws Exception {
        try (LocalRegistry registry = LocalRegistry.start(folder);
                Contest contest = new Contest(folder, registry.host() + "/engines", 1000)) {
            String campaign = contest.open();
            Shell home = new Shell(folder.resolve("elsewhere"), Map.of("PACEPROOF_SERVER", contest.url()));
            assertThat(home.run("campaign close " + campaign).err()).contains("operator's token");
            Path fetched = Path.of(home.run("campaign fetch --json " + campaign + " --out", folder.resolve("fetched"))
                    .json()
                    .path("path")
                    .asString());
            assertThat(Sha256.of(fetched.resolveSibling("manifest.json")))
                    .isEqualTo(contest.json("/api/campaigns/" + campaign)
                            .path("manifest_hash")
                            .asString());
            assertThat(home.run("compare --json --patch " + contest.patch("denied-path"), fetched)
                            .json()
                            .path("reason")
                            .asString())
                    .isEqualTo("path_denied");
            Shell.Ran rehearsed = home.run("compare --json --patch " + contest.patch("row-order"), fetched);
            assertThat(rehearsed.status()).as(rehearsed.err()).isZero();
            assertThat(rehearsed.err()).doesNotContain("differs from the campaign's");

            JsonNode leader = contest.shell
                    .run("submit --json", contest.patch("row-order"))
                    .json();

            String id = leader.path("id").asString();
            assertThat(leader.path("events").findValuesAsString("stage"))
                    .containsExactlyElementsOf(
                            Stage.TWELVE.stream().map(Json::word).toList());
            String digest = Image.digestOf(leader.path("image").asString());
            assertThat(Files.readString(rehearsed.runDir().resolve("spec.json")))
                    .as("the same image, built elsewhere")
                    .contains(digest);
            assertThat(Tools.run(
                            folder,
                            "skopeo",
                            "inspect",
                            "--tls-verify=false",
                            "docker://" + registry.host() + "/engines:" + Sha256.of(contest.patch("row-order"))))
                    .contains(digest);
            defends(contest, campaign, id);
            assertThat(contest.get("/api/submissions/" + id + "/patch").statusCode())
                    .isEqualTo(403);
            contest.shell.run("campaign close " + campaign);
            assertThat(contest.get("/api/submissions/" + id + "/patch").body())
                    .isEqualTo(Files.readAllBytes(contest.patch("row-order")));
        }
    }

    private void defends(Contest contest, String campaign, String leader) throws Exception {
        Path noisy = Files.writeString(
                folder.resolve("noisy.patch"),
                Files.readString(contest.patch("skip-layers"))
                        .replace("layer += 2) {", "layer += 2) { fputs(\"trade-secret\\n\", stderr);"));
        Shell.Ran wrong = contest.shell.run("submit --json", noisy);
        assertThat(wrong.status()).isEqualTo(3);
        assertThat(contest.shell
                        .run("campaign log " + wrong.json().path("id").asString())
                        .out())
                .contains("trade-secret");
        assertThat(contest.json("/api/submissions/" + leader).path("events").findValuesAsString("stage"))
                .endsWith("round_assigned", "scored", "scored");
        assertThat(contest.json("/api/campaigns/" + campaign + "/leaders").findValuesAsString("submission_id"))
                .containsExactly(leader);

        JsonNode assigned = wrong.json().at("/events/10/detail");
        String path = "/api/rounds/" + assigned.path("round_id").asString();
        JsonNode round = contest.json(path);
        assertThat(Sha256.of(
                        round.path("seed").asLong() + ":" + round.path("salt").asString()))
                .isEqualTo(assigned.path("seed_commitment").asString());
        Path zip = Files.write(
                folder.resolve("round.zip"), contest.get(path + "/evidence").body());
        assertThat(contest.shell
                        .run(
                                "verify --key "
                                        + contest.json("/health")
                                                .path("public_key")
                                                .asString(),
                                zip)
                        .status())
                .isZero();
        assertThat(contest.shell
                        .run("verify --key " + SigningKey.generate().publicKey(), zip)
                        .status())
                .isEqualTo(3);
        Path unpacked = folder.resolve("round");
        Archives.unpack(Files.newInputStream(zip), unpacked);
        Processes.holdNoSecret(unpacked, "trade-secret");
        assertThat(contest.shell.run("report", unpacked).out()).contains("keeps the lead");
        Files.delete(unpacked.resolve("signature.json"));
        assertThat(contest.shell.run("verify", unpacked).status()).isEqualTo(3);
    }

    @Test
    @RealService
    void aBaselineThatFailsCannotOpenAndABrokenBuildShowsItsOwnerTheLog() throws Exception {
        try (Contest contest = new Contest(folder, null, 1000)) {
            String sound = Files.readString(contest.file);
            Map.of(
                            List.of("ttft_p99: 2000ms", "ttft_p99: 0.01ms"),
                            "ttft_p99 ceiling",
                            List.of("command: make", "command: make nothing"),
                            "No rule to make",
                            List.of("./engine {port}", "./missing {port}"),
                            "exited with status 127")
                    .forEach((change, why) -> {
                        ReportFiles.write(contest.file, sound.replace(change.getFirst(), change.getLast()));
                        Shell.Ran ran = contest.shell.run("campaign open --json", contest.file);
                        assertThat(ran.status()).isEqualTo(3);
                        assertThat(ran.json().path("state").asString()).isEqualTo("draft");
                        assertThat(ran.json().path("problem").asString()).contains(why);
                    });
            Files.writeString(contest.file, sound);
            contest.open();

            Shell.Ran broken = contest.shell.run(
                    "submit --json",
                    Files.writeString(
                            folder.resolve("p"),
                            Files.readString(contest.patch("row-order")).replace("= {0}", "= undeclared")));

            assertThat(broken.json().path("reason").asString()).isEqualTo("build_failed");
            assertThat(broken.err()).contains("undeclared");
            assertThat(broken.out()).doesNotContain("undeclared");
        }
    }

    @Test
    void theApiRefusesWhatItShouldAndDescribesItself() throws Exception {
        try (Contest contest = new Contest(folder, null, 20)) {
            JsonNode paths = contest.json("/openapi.json").path("paths");
            assertThat(paths.findParents("security")).hasSize(13);
            for (Map.Entry<String, JsonNode> path : paths.properties()) {
                for (Map.Entry<String, JsonNode> method : path.getValue().properties()) {
                    HttpResponse<byte[]> answer = contest.ask(
                            method.getKey().toUpperCase(Locale.ROOT),
                            path.getKey().replaceAll("\\{\\w+}", "x"),
                            "[".getBytes(UTF_8),
                            "Authorization",
                            "Bearer guess");
                    assertThat(answer.statusCode())
                            .as(path.getKey())
                            .isIn(method.getValue().has("security") ? List.of(401) : List.of(200, 400, 404));
                    assertThat(Json.MAPPER.readTree(answer.body()).has(answer.statusCode() == 200 ? "items" : "code"))
                            .isTrue();
                }
            }
            assertThat(contest.ask("POST", "/api/campaigns/x/submissions", "{}".getBytes(UTF_8))
                            .statusCode())
                    .isEqualTo(400);
            assertThat(contest.ask("POST", "/api/campaigns/x/submissions", new byte[(64 << 10) + 1])
                            .statusCode())
                    .isEqualTo(413);
            assertThat(contest.get("/api/campaigns?limit=0").statusCode()).isEqualTo(400);
            assertThat(contest.get("/runs", "X-Forwarded-For", "192.0.2.1").statusCode())
                    .isEqualTo(401);
            assertThat(contest.get("/nothing").statusCode()).isEqualTo(404);
            assertThat(new String(contest.get("/metrics").body(), UTF_8))
                    .contains("paceproof_submissions{stage=\"scored\"} 0");
            Set<Integer> statuses = new HashSet<>();
            for (int i = 0; i < 200; i++) {
                statuses.add(contest.ask("POST", "/api/campaigns", new byte[0]).statusCode());
            }
            assertThat(statuses).contains(429);
            assertThat(contest.shell.run("campaign create", contest.file).status())
                    .as("the operator is not limited")
                    .isZero();
        }
    }
}
