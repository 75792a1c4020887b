package dev.paceproof.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paceproof.campaign.gates.PatchGates;
import dev.paceproof.campaign.manifest.Bundle;
import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.campaign.signing.SigningKey;
import dev.paceproof.campaign.store.Commitment;
import dev.paceproof.campaign.store.Event;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.server.api.Views.CampaignView;
import dev.paceproof.server.api.Views.SubmissionView;
import dev.paceproof.server.http.Access;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Speaks to a campaign server. A refusal becomes an {@link InputException} with the server's sentence. */
public final class Client {
    private static final Duration POLL = Duration.ofMillis(500);

    /** A server that is being restarted loses nothing, so it is waited for. */
    private static final int TRIES_WHILE_FOLLOWING = 600;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final String url;
    private final String token;

    /** The token is empty for a submitter. */
    public Client(String url, String token) {
        this.url = url;
        this.token = token;
    }

    public String url() {
        return url;
    }

    public static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    public static String campaign(String id) {
        return "/api/campaigns/" + encoded(id);
    }

    public <T> T get(String path, Class<T> type) throws InterruptedException {
        return parse(send("GET", path, new byte[0], Map.of(), 1), type);
    }

    public <T> T call(String method, String path, byte[] body, Class<T> type) throws InterruptedException {
        return parse(send(method, path, body, Map.of(), 1), type);
    }

    public byte[] download(String path, Map<String, String> headers) throws InterruptedException {
        return send("GET", path, new byte[0], headers, 1);
    }

    public CampaignView create(Path file, Home home) throws IOException, InterruptedException {
        CampaignFile campaign = CampaignFile.read(file);
        String weights = campaign.baseline().weights().stream()
                .map(path -> "weights=" + encoded(path))
                .collect(joining("&"));
        return call("POST", "/api/campaigns?" + weights, Bundle.pack(campaign, home), CampaignView.class);
    }

    /** Returns when it has opened, or has failed to. */
    public CampaignView open(String id) throws InterruptedException {
        CampaignView campaign = call("POST", campaign(id) + "/open", new byte[0], CampaignView.class);
        while (campaign.opening()) {
            campaign = poll(campaign(id), CampaignView.class);
        }
        return campaign;
    }

    /** Both steps can be sent twice, so each is tried again if its answer is lost. */
    public SubmissionView submit(CampaignView campaign, SigningKey key, byte[] patch, String title)
            throws InterruptedException {
        Commitment commitment = Commitment.sign(
                key, campaign.id(), requireNonNullElse(campaign.manifestHash(), ""), PatchGates.hash(patch), title);
        String id = parse(
                        send(
                                "POST",
                                campaign(campaign.id()) + "/submissions",
                                Json.MAPPER.writeValueAsBytes(commitment),
                                Map.of(),
                                TRIES_WHILE_FOLLOWING),
                        SubmissionView.class)
                .id();
        return parse(
                send(
                        "PUT",
                        "/api/submissions/" + encoded(id) + "/patch",
                        patch,
                        Map.of(Access.SIGNATURE, key.sign(Commitment.uploadMessage(id, patch))),
                        TRIES_WHILE_FOLLOWING),
                SubmissionView.class);
    }

    /** Tells each event once, and returns when the submission has settled. */
    public SubmissionView follow(SubmissionView start, Consumer<Event> listener) throws InterruptedException {
        SubmissionView submission = start;
        int told = 0;
        while (true) {
            List<Event> events = requireNonNull(submission.events());
            events.subList(told, events.size()).forEach(listener);
            told = events.size();
            if (submission.settled()) {
                return submission;
            }
            submission = poll("/api/submissions/" + encoded(submission.id()), SubmissionView.class);
        }
    }

    public byte[] privateFile(String id, String which, @Nullable SigningKey key, Instant now)
            throws InterruptedException {
        long seconds = now.getEpochSecond();
        return download(
                "/api/submissions/" + encoded(id) + "/" + which,
                key == null
                        ? Map.of()
                        : Map.of(
                                Access.TIME,
                                Long.toString(seconds),
                                Access.SIGNATURE,
                                key.sign(Commitment.readMessage(id, seconds))));
    }

    /** Asks after a pause, and waits for a server that is away. */
    public <T> T poll(String path, Class<T> type) throws InterruptedException {
        Thread.sleep(POLL);
        return parse(send("GET", path, new byte[0], Map.of(), TRIES_WHILE_FOLLOWING), type);
    }

    private byte[] send(String method, String path, byte[] body, Map<String, String> headers, int tries)
            throws InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Duration.ofMinutes(30))
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        headers.forEach(request::header);
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        for (int tried = 1; ; tried++) {
            String trouble;
            try {
                HttpResponse<byte[]> answer = http.send(
                        request.build(),
                        HttpResponse.BodyHandlers.limiting(
                                HttpResponse.BodyHandlers.ofByteArray(), Archives.MOST_BYTES));
                if (answer.statusCode() == 200) {
                    return answer.body();
                }
                trouble = Json.parsed(new String(answer.body(), UTF_8))
                        .map(problem -> problem.path("message").stringValue(null))
                        .orElse(Secrets.maskText(url) + " answered HTTP " + answer.statusCode()
                                + ". Is it a Paceproof server?");
                if (answer.statusCode() != 429 && answer.statusCode() < 500) {
                    throw new InputException(trouble);
                }
            } catch (IOException e) {
                trouble = "No server answers at " + Secrets.maskText(url)
                        + ". Start `paceproof serve`, or name another with --server.";
            }
            if (tried >= tries) {
                throw new InputException(trouble);
            }
            Thread.sleep(POLL.multipliedBy(2));
        }
    }

    private <T> T parse(byte[] json, Class<T> type) {
        try {
            return Json.MAPPER.readValue(json, type);
        } catch (JacksonException e) {
            throw new InputException(
                    Secrets.maskText(url) + " does not answer as a Paceproof server does. Check --server.", e);
        }
    }
}
