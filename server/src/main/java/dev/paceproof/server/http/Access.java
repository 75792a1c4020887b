package dev.paceproof.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Submission;
import io.github.bucket4j.Bucket;
import io.javalin.http.Context;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides who is asking, and how often they may. */
public final class Access {
    private static final int BURST_SECONDS = 20;
    private static final int COST_OF_A_WRITE = 10;
    private static final int MAX_ADDRESSES = 100_000;
    private static final long SIGNATURE_LIFE_S = 300;
    private static final Pattern LOOPBACK_NAME = Pattern.compile("(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

    private final byte[] bearer;
    private final int requestsPerS;
    private final boolean onLoopback;
    private final InstantSource clock;
    private final Semaphore vouchedUploads = new Semaphore(256);
    private final Semaphore otherUploads = new Semaphore(16);

    /** The one used longest ago comes first. */
    private final SequencedMap<String, Bucket> buckets = new LinkedHashMap<>(16, 0.75f, true);

    public Access(String token, int requestsPerS, boolean onLoopback, InstantSource clock) {
        bearer = ("Bearer " + token).getBytes(UTF_8);
        this.requestsPerS = requestsPerS;
        this.onLoopback = onLoopback;
        this.clock = clock;
    }

    boolean isOperator(Context context) {
        return MessageDigest.isEqual(
                bearer, requireNonNullElse(context.header("Authorization"), "").getBytes(UTF_8));
    }

    public void requireOperator(Context context) {
        if (!isOperator(context)) {
            throw new Refusal(
                    Refusal.Code.TOKEN_NEEDED,
                    "This needs the operator's token, which is in server/token in the server's state folder.");
        }
    }

    /** The operator, or someone at this machine: not through a proxy, and not by a name that another site has pointed here. */
    public boolean isLocal(Context context) {
        boolean local = onLoopback
                && LOOPBACK_NAME
                        .matcher(requireNonNullElse(context.header("Host"), ""))
                        .matches()
                && Stream.of("Forwarded", "X-Forwarded-For", "X-Real-IP", "Via")
                        .allMatch(name -> context.header(name) == null);
        return local || isOperator(context);
    }

    public void requireLocal(Context context) {
        if (!isLocal(context)) {
            requireOperator(context);
        }
    }

    /** A patch and its logs are for the operator and the submitter, until the campaign reveals them. */
    public void requireReader(Context context, Campaign campaign, Submission submission) {
        String time = requireNonNullElse(context.header(Commitment.TIME_HEADER), "");
        boolean own = time.matches("\\d{1,12}")
                && Math.abs(Long.parseLong(time) - clock.instant().getEpochSecond()) <= SIGNATURE_LIFE_S
                && SigningKey.verifies(
                        submission.commitment().publicKey(),
                        Commitment.readMessage(submission.id(), Long.parseLong(time)),
                        context.header(Commitment.SIGNATURE_HEADER));
        if (!own && !isOperator(context) && !campaign.reveals(submission)) {
            throw new Refusal(Refusal.Code.PRIVATE, "This patch and its logs are private.");
        }
    }

    public void limitRate(Context context) {
        if (!isOperator(context)
                && !bucket(context.ip())
                        .tryConsume(context.req().getMethod().matches("GET|HEAD") ? 1 : COST_OF_A_WRITE)) {
            context.header("Retry-After", Integer.toString(Math.ceilDiv(COST_OF_A_WRITE, requestsPerS)));
            throw new Refusal(Refusal.Code.TOO_MANY_REQUESTS, "Too many requests from this address. Wait a moment.");
        }
    }

    private synchronized Bucket bucket(String address) {
        if (buckets.size() >= MAX_ADDRESSES) {
            buckets.pollFirstEntry();
        }
        return buckets.computeIfAbsent(
                address,
                _ -> Bucket.builder()
                        .addLimit(limit -> limit.capacity((long) BURST_SECONDS * requestsPerS)
                                .refillGreedy(requestsPerS, Duration.ofSeconds(1)))
                        .build());
    }

    Semaphore uploads(boolean vouched) {
        return vouched ? vouchedUploads : otherUploads;
    }
}
