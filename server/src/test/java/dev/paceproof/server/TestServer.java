package dev.paceproof.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.api.client.Client;
import dev.paceproof.api.client.Workflows;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.RunView;
import dev.paceproof.api.views.Slice;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.hooks.Hooks;
import dev.paceproof.campaign.hooks.OperatorCommand;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Database;
import dev.paceproof.campaign.store.Details;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.campaign.work.Installation;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.report.page.Page;
import dev.paceproof.server.http.LocalRuns;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** A real dashboard on SQLite, with a fake fleet and fake local runs. No stage runs: a test writes the rows that it needs. */
final class TestServer implements AutoCloseable {
    static final Slice.Request ALL = new Slice.Request(0, 200);

    /** Stands for every text that a stranger, an engine or a worker can choose. */
    static final String HOSTILE = "<img src=x onerror=\"alert(1)\">";

    final Installation installation;
    final FakeFleet fleet = new FakeFleet();
    final Client anyone;
    final Client operator;
    volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");
    volatile boolean working = true;
    String admission;

    private final Dashboard dashboard;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Answer(int status, String body, HttpHeaders headers) {
        String code() {
            return status + " " + Json.MAPPER.readTree(body).path("code").asString("none");
        }
    }

    private record OneRun() implements LocalRuns {
        @Override
        public List<RunView> all() {
            return List.of(new RunView("run", "compare", HOSTILE, Instant.EPOCH, HOSTILE));
        }

        @Override
        public Optional<Page> report(String id) {
            return Optional.of(new Page(HOSTILE, HOSTILE, Page.Tone.GOOD, HOSTILE, List.of(), List.of()))
                    .filter(_ -> id.equals("run"));
        }
    }

    TestServer(Path folder) throws IOException {
        this(folder, 1_000_000);
    }

    TestServer(Path folder, int requestsPerS) throws IOException {
        installation = Installation.open(new Home(folder), () -> now);
        dashboard = new Dashboard(
                installation,
                new Dashboard.Options("127.0.0.1", 0, requestsPerS),
                new OneRun(),
                fleet,
                new Hooks(
                        new OperatorCommand("--admission", ". " + folder.resolve("admission"), new Home(folder)), null),
                () -> working);
        anyone = new Client(dashboard.url().toString(), "");
        operator = new Client(dashboard.url().toString(), installation.token());
    }

    <T> T write(Function<Tables, T> change) {
        return installation.storage().database().write(change);
    }

    String blob(String text) throws IOException {
        return installation.storage().blobs().put(text.getBytes(UTF_8));
    }

    String draft(CampaignRules.Reveal reveal) throws IOException {
        String id = Database.newId();
        String bundle = blob("the bundle");
        CampaignRules rules = new CampaignRules(
                List.of(HOSTILE),
                List.of(HOSTILE),
                1000,
                List.of(),
                new CampaignRules.Rounds(2, 1000, 1, 0.25, 3),
                reveal,
                new CampaignRules.Submitters(List.of(), true, 1, 1000),
                "default",
                false,
                admission,
                null,
                new CampaignRules.Rewards(0.8, 3_600_000, 0.2));
        installation
                .storage()
                .database()
                .change(tables -> tables.campaigns()
                        .add(
                                id,
                                HOSTILE,
                                bundle,
                                new Campaign.Weights(List.of()),
                                rules,
                                Policy.defaults(Policy.Requirement.FASTER).ceilings(),
                                "0".repeat(40)));
        return id;
    }

    CampaignView open(CampaignRules.Reveal reveal) throws IOException, InterruptedException {
        String id = operator.openCampaign(draft(reveal)).id();
        String manifest = blob("the manifest");
        installation.storage().database().change(tables -> tables.campaigns().open(id, manifest));
        return anyone.campaign(id);
    }

    String submit(CampaignView campaign, SigningKey key) throws IOException, InterruptedException {
        String id = new Workflows(anyone)
                .submit(campaign, key, "the patch".getBytes(UTF_8), HOSTILE)
                .id();
        installation.storage().log(id, "build", "the log");
        return id;
    }

    void append(String submissionId, Stage stage, Record detail) {
        write(tables -> tables.submissions().append(tables.submissions().get(submissionId), stage, detail));
    }

    RoundRow startRound(String submissionId) {
        return write(tables -> {
            Submission entry = tables.submissions().get(submissionId);
            return tables.rounds()
                    .add(tables.campaigns().get(entry.campaignId()), 987_654_321_987L, "secret-salt", List.of(entry));
        });
    }

    void score(String submissionId, double score) {
        ObjectNode standing = Json.MAPPER
                .createObjectNode()
                .put("verdict", "faster")
                .put("score", score)
                .put("pairs", 4);
        append(
                submissionId,
                Stage.SCORED,
                new Details.Scored(
                        "round", 1, Json.MAPPER.treeToValue(standing, RoundResult.Standing.class), false, HOSTILE));
    }

    Answer get(String path, String... headers) throws IOException, InterruptedException {
        return ask("GET", path, "", headers);
    }

    Answer ask(String method, String path, String body, String... headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(dashboard.url() + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        HttpResponse<String> answer = http.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
        return new Answer(answer.statusCode(), answer.body(), answer.headers());
    }

    String[] token() {
        return new String[] {"Authorization", "Bearer " + installation.token()};
    }

    @Override
    public void close() throws IOException {
        http.close();
        dashboard.close();
        installation.close();
    }
}
