package dev.paceproof.api.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.RewardWeights;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.CarryOverViews;
import dev.paceproof.api.views.Health;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.Keys;
import dev.paceproof.api.views.Lead;
import dev.paceproof.api.views.RoundView;
import dev.paceproof.api.views.RunView;
import dev.paceproof.api.views.Slice;
import dev.paceproof.api.views.SubmissionView;
import dev.paceproof.evidence.json.Json;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JavaType;

/**
 * A server's routes, one method each. Any of them throws an {@link InputException} for a refusal or a wrong address,
 * and a {@link ServerFailure} for a failure of the server's own.
 */
public final class Client {
    private static final byte[] NO_BODY = new byte[0];

    private final String url;
    private final Transport transport;
    private final Duration pause;
    private final boolean patient;

    /** The token is empty for a submitter. */
    public Client(String url, String token) {
        this(url, token, Duration.ofMillis(500));
    }

    /** The pause is between two polls, and half of that between two tries. */
    public Client(String url, String token, Duration pause) {
        this(url, new Transport(url, token, pause.multipliedBy(2)), pause, false);
    }

    private Client(String url, Transport transport, Duration pause, boolean patient) {
        this.url = url;
        this.transport = transport;
        this.pause = pause;
        this.patient = patient;
    }

    public String url() {
        return url;
    }

    /** The same client, which waits for a server that is away. It is for requests that are safe to send twice. */
    Client patient() {
        return new Client(url, transport, pause, true);
    }

    /** Pauses, and gives a client that waits for a server that is away. */
    public Client afterPause() throws InterruptedException {
        Thread.sleep(pause);
        return patient();
    }

    /** For an answer whose fault only its user can see. The reason completes a sentence. */
    public ServerFailure wrongAnswer(String why) {
        return transport.wrongAnswer(why);
    }

    public Health health() throws InterruptedException {
        return get("/health", Health.class);
    }

    public Slice<CampaignView> campaigns(Slice.Request page) throws InterruptedException {
        return list("/api/campaigns", page, CampaignView.class);
    }

    public CampaignView campaign(String id) throws InterruptedException {
        return get(campaignPath(id), CampaignView.class);
    }

    /** The very bytes whose SHA-256 is the manifest hash. */
    public byte[] manifest(String campaignId) throws InterruptedException {
        return download(campaignPath(campaignId) + "/manifest", Map.of());
    }

    public byte[] bundle(String campaignId) throws InterruptedException {
        return download(campaignPath(campaignId) + "/bundle", Map.of());
    }

    public Slice<SubmissionView> leaderboard(String campaignId, Slice.Request page) throws InterruptedException {
        return list(campaignPath(campaignId) + "/leaderboard", page, SubmissionView.class);
    }

    public Slice<Lead> leaders(String campaignId, Slice.Request page) throws InterruptedException {
        return list(campaignPath(campaignId) + "/leaders", page, Lead.class);
    }

    public Slice<RunView> runs(Slice.Request page) throws InterruptedException {
        return list("/api/runs", page, RunView.class);
    }

    /** The weights are paths on the server's host. */
    public CampaignView createCampaign(byte[] bundle, List<String> weights) throws InterruptedException {
        String query = weights.stream().map(path -> "weights=" + encoded(path)).collect(joining("&"));
        return call("POST", "/api/campaigns?" + query, bundle, CampaignView.class);
    }

    /** Only starts the opening. {@link Workflows#open} waits for its end. */
    public CampaignView openCampaign(String id) throws InterruptedException {
        return call("POST", campaignPath(id) + "/open", NO_BODY, CampaignView.class);
    }

    public CampaignView closeCampaign(String id) throws InterruptedException {
        return call("POST", campaignPath(id) + "/close", NO_BODY, CampaignView.class);
    }

    public CarryOverViews.Outcome carryOver(String campaignId, CarryOverViews.Request request)
            throws InterruptedException {
        return call(
                "POST",
                campaignPath(campaignId) + "/carry-over",
                Json.MAPPER.writeValueAsBytes(request),
                CarryOverViews.Outcome.class);
    }

    public Keys keys(String campaignId) throws InterruptedException {
        return get(campaignPath(campaignId) + "/keys", Keys.class);
    }

    public Keys setListed(String campaignId, KeyList list, String publicKey, boolean listed)
            throws InterruptedException {
        return call(
                listed ? "PUT" : "DELETE",
                campaignPath(campaignId) + "/" + Json.word(list) + "/" + encoded(publicKey),
                NO_BODY,
                Keys.class);
    }

    public Slice<SubmissionView> submissions(String campaignId, Slice.Request page) throws InterruptedException {
        return list(campaignPath(campaignId) + "/submissions", page, SubmissionView.class);
    }

    public SubmissionView commit(Commitment commitment) throws InterruptedException {
        return commit(commitment, "");
    }

    /** The proof is empty for a campaign that asks for none. */
    public SubmissionView commit(Commitment commitment, String proof) throws InterruptedException {
        return withEvents(parse(
                send(
                        "POST",
                        campaignPath(commitment.campaignId()) + "/submissions",
                        Json.MAPPER.writeValueAsBytes(commitment),
                        proof.isEmpty() ? Map.of() : Map.of(Commitment.PROOF_HEADER, proof)),
                Json.MAPPER.constructType(SubmissionView.class)));
    }

    public RewardWeights weights(String campaignId) throws InterruptedException {
        return get(campaignPath(campaignId) + "/weights", RewardWeights.class);
    }

    public SubmissionView submission(String id) throws InterruptedException {
        return withEvents(get(submissionPath(id), SubmissionView.class));
    }

    public SubmissionView upload(String submissionId, byte[] patch, SigningKey key) throws InterruptedException {
        Map<String, String> headers =
                Map.of(Commitment.SIGNATURE_HEADER, key.sign(Commitment.uploadMessage(submissionId, patch)));
        return withEvents(parse(
                send("PUT", submissionPath(submissionId) + "/patch", patch, headers),
                Json.MAPPER.constructType(SubmissionView.class)));
    }

    /** The operator needs no key, and nobody does once the campaign has revealed it. */
    public byte[] patch(String submissionId, @Nullable SigningKey key, Instant now) throws InterruptedException {
        return download(submissionPath(submissionId) + "/patch", readerHeaders(submissionId, key, now));
    }

    /** It is as private as {@link #patch}. */
    public byte[] log(String submissionId, @Nullable SigningKey key, Instant now) throws InterruptedException {
        return download(submissionPath(submissionId) + "/log", readerHeaders(submissionId, key, now));
    }

    public Slice<RoundView> rounds(String campaignId, Slice.Request page) throws InterruptedException {
        return list(campaignPath(campaignId) + "/rounds", page, RoundView.class);
    }

    public RoundView round(String id) throws InterruptedException {
        return get("/api/rounds/" + encoded(id), RoundView.class);
    }

    public byte[] roundEvidence(String id) throws InterruptedException {
        return download("/api/rounds/" + encoded(id) + "/evidence", Map.of());
    }

    public FleetStatus fleet() throws InterruptedException {
        return get("/api/fleet", FleetStatus.class);
    }

    public FleetTask sendJob(byte[] parcel, String hardware, boolean dryRun) throws InterruptedException {
        return call("POST", "/api/jobs?hardware=" + encoded(hardware) + "&dry_run=" + dryRun, parcel, FleetTask.class);
    }

    public FleetTask job(String id) throws InterruptedException {
        return get(jobPath(id), FleetTask.class);
    }

    public byte[] jobEvidence(String id) throws InterruptedException {
        return download(jobPath(id) + "/evidence", Map.of());
    }

    public FleetTask cancelJob(String id) throws InterruptedException {
        return call("DELETE", jobPath(id), NO_BODY, FleetTask.class);
    }

    /** Only lists leave the events out, and every submission has its first. */
    private SubmissionView withEvents(SubmissionView submission) {
        if (submission.events() == null || submission.events().isEmpty()) {
            throw wrongAnswer("the submission has no events");
        }
        return submission;
    }

    private static Map<String, String> readerHeaders(String submissionId, @Nullable SigningKey key, Instant now) {
        long seconds = now.getEpochSecond();
        return key == null
                ? Map.of()
                : Map.of(
                        Commitment.TIME_HEADER,
                        Long.toString(seconds),
                        Commitment.SIGNATURE_HEADER,
                        key.sign(Commitment.readMessage(submissionId, seconds)));
    }

    private static String campaignPath(String id) {
        return "/api/campaigns/" + encoded(id);
    }

    private static String submissionPath(String id) {
        return "/api/submissions/" + encoded(id);
    }

    private static String jobPath(String id) {
        return "/api/jobs/" + encoded(id);
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    private <T> T get(String path, Class<T> type) throws InterruptedException {
        return call("GET", path, NO_BODY, type);
    }

    private <T> Slice<T> list(String path, Slice.Request page, Class<T> type) throws InterruptedException {
        return parse(
                download(path + "?offset=" + page.offset() + "&limit=" + page.limit(), Map.of()),
                Json.MAPPER.getTypeFactory().constructParametricType(Slice.class, type));
    }

    private <T> T call(String method, String path, byte[] body, Class<T> type) throws InterruptedException {
        return parse(send(method, path, body, Map.of()), Json.MAPPER.constructType(type));
    }

    private byte[] download(String path, Map<String, String> headers) throws InterruptedException {
        return send("GET", path, NO_BODY, headers);
    }

    private byte[] send(String method, String path, byte[] body, Map<String, String> headers)
            throws InterruptedException {
        return transport.send(
                new Transport.Request(method, path, HttpRequest.BodyPublishers.ofByteArray(body), headers, patient));
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // The Java type stands for T.
    private <T> T parse(byte[] json, JavaType type) {
        try {
            T value = Json.MAPPER.readValue(json, type);
            RequiredKeys.missing("content", value).ifPresent(name -> {
                throw wrongAnswer("it has no " + name);
            });
            return value;
        } catch (JacksonException _) {
            throw wrongAnswer("it is not the JSON that this release expects");
        }
    }
}
