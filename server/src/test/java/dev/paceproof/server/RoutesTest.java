package dev.paceproof.server;

import static dev.paceproof.server.TestServer.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.api.client.ServerFailure;
import dev.paceproof.api.client.Workflows;
import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.CarryOverViews;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.Keys;
import dev.paceproof.api.views.Lead;
import dev.paceproof.api.views.RoundState;
import dev.paceproof.api.views.RoundView;
import dev.paceproof.api.views.Slice;
import dev.paceproof.api.views.SubmissionView;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Rounds;
import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.spec.CampaignRules.Reveal;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.server.http.Call;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Each route, by way of the typed client, and what it answers to a wrong request. */
class RoutesTest {
    @TempDir
    Path folder;

    private TestServer server;

    @BeforeEach
    void start() throws IOException {
        server = new TestServer(folder);
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @Test
    void anAnswerThatLeavesTheBodyUnreadSaysThatTheConnectionEnds() throws Exception {
        TestServer.Answer unread = server.ask("POST", "/api/campaigns", "[");
        assertThat(unread.status()).isEqualTo(401);
        assertThat(unread.headers().firstValue("Connection")).contains("close");

        TestServer.Answer read = server.ask("POST", "/api/campaigns/x/submissions", "[");
        assertThat(read.status()).isEqualTo(400);
        assertThat(read.headers().firstValue("Connection")).isEmpty();
    }

    @Test
    void aCampaignGoesFromDraftToClosedAndShowsItsFilesOnceItIsOpen() throws Exception {
        String draft = server.draft(Reveal.NEVER);
        assertThat(server.get("/api/campaigns/" + draft + "/bundle").code()).isEqualTo("404 not_found");
        assertThat(server.operator.openCampaign(draft).opening()).isTrue();

        CampaignView open = server.open(Reveal.NEVER);
        assertThat(Sha256.of(server.anyone.manifest(open.id()))).isEqualTo(open.manifestHash());
        assertThat(server.anyone.bundle(open.id())).asString(UTF_8).isEqualTo("the bundle");

        assertThat(server.operator.closeCampaign(open.id()).state()).isEqualTo(CampaignState.CLOSED);
        assertThat(server.ask("POST", "/api/campaigns/" + open.id() + "/open", "", server.token())
                        .code())
                .isEqualTo("409 wrong_state");
        assertThatThrownBy(() -> server.submit(open, SigningKey.generate())).hasMessageContaining("it is closed");
        assertThatThrownBy(() -> server.operator.createCampaign(new byte[9], List.of()))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("The bundle cannot be read");
    }

    @Test
    void listsArePagedAndTheLeaderboardIsBestFirst() throws Exception {
        CampaignView campaign = server.open(Reveal.NEVER);
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            ids.add(server.submit(campaign, SigningKey.generate()));
        }
        server.score(ids.get(0), 0.3);
        server.score(ids.get(2), 0.1);
        server.installation
                .storage()
                .database()
                .change(tables -> tables.campaigns().setLeader(campaign.id(), ids.getFirst(), null, "It won."));

        Slice<SubmissionView> page = server.anyone.submissions(campaign.id(), new Slice.Request(1, 1));
        assertThat(page.total()).isEqualTo(3);
        assertThat(page.items()).extracting(SubmissionView::id).containsExactly(ids.get(1));
        assertThat(server.anyone.leaderboard(campaign.id(), ALL).items())
                .extracting(SubmissionView::id)
                .containsExactly(ids.get(0), ids.get(2));
        assertThat(server.anyone.leaders(campaign.id(), ALL).items())
                .extracting(Lead::submissionId)
                .containsExactly(ids.getFirst());
        for (int i = 0; i < 51; i++) {
            server.draft(Reveal.NEVER);
        }
        assertThat(new Workflows(server.anyone).allCampaigns())
                .extracting(CampaignView::id)
                .doesNotHaveDuplicates()
                .hasSize(52);
        for (String query : List.of("limit=0", "limit=201", "offset=-1", "limit=1;DROP")) {
            assertThat(server.get("/api/campaigns?" + query).code()).as(query).isEqualTo("400 bad_request");
        }
    }

    @Test
    void aBanEndsWhatWaitsAndACarryOverEntersWhatWasScored() throws Exception {
        CampaignView old = server.open(Reveal.NEVER);
        SigningKey key = SigningKey.generate();
        String waiting = server.submit(old, key);
        String scored = server.submit(old, SigningKey.generate());
        server.score(scored, 0.2);

        assertThat(server.operator
                        .setListed(old.id(), KeyList.BANNED, key.publicKey(), true)
                        .banned())
                .containsExactly(key.publicKey());
        assertThat(server.anyone.submission(waiting).reason()).isEqualTo(Reason.BANNED);
        server.operator.setListed(old.id(), KeyList.BANNED, key.publicKey(), false);
        server.operator.setListed(old.id(), KeyList.ALLOWED, key.publicKey(), true);
        assertThat(server.operator.keys(old.id())).isEqualTo(new Keys(List.of(key.publicKey()), List.of()));

        server.operator.closeCampaign(old.id());
        String next = server.open(Reveal.NEVER).id();
        assertThat(server.operator
                        .carryOver(next, new CarryOverViews.Request(old.id(), null, "ops", "why", "link", false))
                        .items())
                .extracting(CarryOverViews.Item::sourceSubmissionId)
                .containsExactly(scored);
        assertThat(server.anyone.submissions(next, ALL).total()).isOne();
    }

    @Test
    void aRoundKeepsItsSeedUntilItEnds() throws Exception {
        CampaignView campaign = server.open(Reveal.NEVER);
        RoundRow round = server.startRound(server.submit(campaign, SigningKey.generate()));
        for (String path : List.of(
                "/api/rounds/" + round.id(), "/rounds/" + round.id(), "/api/campaigns/" + campaign.id() + "/rounds")) {
            assertThat(server.get(path, server.token()).body())
                    .contains(round.seedCommitment())
                    .doesNotContain(round.salt(), Long.toString(round.seed()));
        }
        assertThat(server.get("/api/rounds/" + round.id() + "/evidence").code()).isEqualTo("404 not_found");

        Rounds.Kept kept =
                new Rounds.Kept(server.blob("{\"outcome\": \"void\"}"), server.blob("the evidence"), "digest");
        server.installation
                .storage()
                .database()
                .change(tables -> tables.rounds().end(round.id(), RoundState.VOID, "It drifted.", kept, null));

        RoundView ended = server.anyone.round(round.id());
        assertThat(Sha256.of(ended.seed() + ":" + ended.salt()))
                .isEqualTo(ended.seedCommitment().replace("sha256:", ""));
        assertThat(ended.result().path("outcome").asString()).isEqualTo("void");
        assertThat(server.anyone.rounds(campaign.id(), ALL).items())
                .extracting(RoundView::state)
                .containsExactly(RoundState.VOID);
        assertThat(server.anyone.roundEvidence(round.id())).asString(UTF_8).isEqualTo("the evidence");
    }

    @Test
    void jobsReachTheFleet() throws Exception {
        String id =
                server.operator.sendJob("parcel".getBytes(UTF_8), "H100", true).id();
        assertThatThrownBy(() -> server.operator.sendJob(new byte[0], "a/b", false))
                .isInstanceOf(InputException.class);

        assertThat(server.fleet.sent).containsExactly("h100 true parcel");
        assertThat(server.operator.job(id).state()).isEqualTo(FleetTask.State.RUNNING);
        assertThat(server.operator.jobEvidence(id)).asString(UTF_8).isEqualTo("evidence of " + id);
        assertThat(server.operator.cancelJob(id).state()).isEqualTo(FleetTask.State.CANCELLED);
    }

    @Test
    void aWrongRequestGetsACodeAndChangesNothing() throws Exception {
        CampaignView campaign = server.open(Reveal.NEVER);
        String path = "/api/campaigns/" + campaign.id() + "/submissions";
        for (String body : List.of("", "[]", "{", "{}", "null", "{\"title\": {}}")) {
            assertThat(server.ask("POST", path, body).code()).as(body).isEqualTo("400 bad_request");
        }
        assertThat(server.ask("POST", path, " ".repeat(Call.MAX_JSON_BYTES + 1)).code())
                .isEqualTo("413 too_large");
        String signed = Json.pretty(Commitment.sign(
                SigningKey.generate(), campaign.id(), campaign.manifestHash(), Commitment.hashOf(new byte[1]), "mine"));
        assertThat(server.ask("POST", path, signed.replace("mine", "yours")).code())
                .isEqualTo("401 bad_signature");
        for (String missing : List.of("campaigns/x", "campaigns/x/rounds", "submissions/x'--", "rounds/x", "nothing")) {
            assertThat(server.get("/api/" + missing).code()).as(missing).isEqualTo("404 not_found");
        }
        assertThat(server.anyone.submissions(campaign.id(), ALL).total()).isZero();
        assertThat(server.ask("POST", path, signed).status()).isEqualTo(200);
    }

    @Test
    void aFailureOfTheServersNamesNothingOfItsHost() throws Exception {
        server.fleet.fault = new IllegalStateException("/srv/private");
        assertThat(server.get("/api/fleet").code()).isEqualTo("500 none");
        assertThat(server.get("/fleet").body()).contains("The server failed").doesNotContain("/srv/private");
        assertThatThrownBy(server.anyone::fleet)
                .isInstanceOf(ServerFailure.class)
                .hasMessageNotContaining("/srv/private");

        server.fleet.fault = new Unavailable("Temporal", new IOException("db.internal refused"));
        assertThat(server.get("/api/fleet").code()).isEqualTo("503 unavailable");
        assertThatThrownBy(server.anyone::fleet)
                .isInstanceOf(ServerFailure.class)
                .hasMessageNotContaining("db.internal");
    }

    @Test
    void healthAndMetricsFollowTheServer() throws Exception {
        server.submit(server.open(Reveal.NEVER), SigningKey.generate());
        assertThat(server.get("/metrics").body()).contains("paceproof_submissions{stage=\"committed\"} 1.0");
        assertThat(server.anyone.health().publicKey())
                .isEqualTo(server.installation.key().publicKey());

        server.working = false;
        assertThat(server.get("/health").status()).isEqualTo(503);
    }

    @Test
    void theOpenApiDocumentKeepsAllThatTheFirstReleaseDescribed() throws Exception {
        JsonNode now = Json.MAPPER.readTree(server.get("/openapi.json").body());
        JsonNode released = Json.MAPPER.readTree(getClass().getResourceAsStream("/golden/first-release-openapi.json"));

        assertKept("paths", released.path("paths"), now.path("paths"));
        assertKept("components", released.path("components"), now.path("components"));
        assertThat(now.findValuesAsString("$ref"))
                .isNotEmpty()
                .allMatch(reference -> now.at(reference.substring(1)).isObject());
    }

    /** A later release may add keys and values, and reword a summary. */
    private static void assertKept(String place, JsonNode released, JsonNode now) {
        if (released.isObject()) {
            released.properties().stream()
                    .filter(entry -> !(entry.getKey().equals("summary")
                            && entry.getValue().isString()))
                    .forEach(entry ->
                            assertKept(place + " " + entry.getKey(), entry.getValue(), now.path(entry.getKey())));
        } else if (place.endsWith(" anyOf")) {
            // A set of words may grow, whether or not it can also be null.
            assertThat(now.size()).as(place).isEqualTo(released.size());
            IntStream.range(0, released.size()).forEach(i -> assertKept(place + " " + i, released.get(i), now.get(i)));
        } else if (released.isArray()) {
            assertThat(now.valueStream())
                    .as(place)
                    .containsAll(released.valueStream().toList());
        } else {
            assertThat(now.toString()).as(place).isEqualTo(released.toString());
        }
    }
}
