package dev.paceproof.trial.ready;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.checks.ask.OneRequest;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.dialect.Probe;
import dev.paceproof.load.http.ReplyTimeoutException;
import dev.paceproof.load.http.Server;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a server's first generated answer. A health route alone proves too little: engines answer it while they
 * load weights or compile kernels, and some have none.
 */
public final class Readiness {
    private static final Duration HEALTH_TIMEOUT = Duration.ofSeconds(10);
    private static final int MOST_FAILED_ANSWERS = 3;

    /** What a server must answer to be ready. */
    public record Question(RequestOptions options, Prompt prompt, int maxTokens) {
        public static Question shortest(Workload workload) {
            return new Question(workload.request(), Prompt.of("Say hello."), 1);
        }
    }

    /** What came of waiting. */
    public sealed interface Outcome {}

    /** The times are those of {@link System#nanoTime}: when the health route first answered other than 503, and when the answer was whole. */
    public record Ready(Capabilities capabilities, RequestRecord answer, long healthyNs, long answeredNs)
            implements Outcome {}

    /** The reason completes a sentence that starts with the engine's name. */
    public record NotReady(String reason) implements Outcome {}

    private final Server server;
    private final @Nullable String model;
    private final Workload workload;
    private final Question question;
    private final Supplier<OptionalInt> exitStatus;
    private String lastSeen = "it was never asked";
    private int failedAnswers;
    private @Nullable Long healthyNs;

    private Readiness(
            Server server,
            @Nullable String model,
            Workload workload,
            Question question,
            Supplier<OptionalInt> exitStatus) {
        this.question = question;
        this.server = server;
        this.model = model;
        this.workload = workload;
        this.exitStatus = exitStatus;
    }

    /**
     * Polls until the server generates, ends, or runs out of time.
     *
     * @param startTimeout how long it may take to come up; once it is up, its first answer has a request's deadline
     * @param exitStatus present once the engine's process has ended
     */
    public static Outcome await(
            Server server,
            @Nullable String model,
            Workload workload,
            Question question,
            Duration startTimeout,
            Supplier<OptionalInt> exitStatus)
            throws InterruptedException {
        return new Readiness(server, model, workload, question, exitStatus).poll(startTimeout);
    }

    /** Waits for each of a side's other processes to answer with no server error. Nothing once they all have. */
    public static Optional<Outcome> awaitAll(
            List<URI> urls, Workload workload, Duration timeout, Supplier<OptionalInt> exitStatus)
            throws InterruptedException {
        long startNs = System.nanoTime();
        for (URI url : urls) {
            while (!answers(url, workload)) {
                Duration waited = Duration.ofNanos(System.nanoTime() - startNs);
                OptionalInt exit = exitStatus.get();
                if (exit.isPresent() || waited.compareTo(timeout) >= 0) {
                    return Optional.of(new NotReady((exit.isPresent()
                                    ? "exited with status " + exit.getAsInt()
                                    : "did not start within " + Format.duration(timeout.toMillis()))
                            + " before " + Secrets.maskText(url.toString()) + " answered"));
                }
                Thread.sleep(Math.clamp(waited.toMillis() / 50, 10, 1000));
            }
        }
        return Optional.empty();
    }

    private static boolean answers(URI url, Workload workload) throws InterruptedException {
        try {
            return Server.getPage(url, workload.request().headers(), HEALTH_TIMEOUT)
                            .status()
                    < 500;
        } catch (IOException e) {
            return false;
        }
    }

    private Outcome poll(Duration startTimeout) throws InterruptedException {
        long startNs = System.nanoTime();
        while (true) {
            OptionalInt exit = exitStatus.get();
            if (exit.isPresent()) {
                return new NotReady("exited with status " + exit.getAsInt() + " before it generated anything");
            }
            Optional<Ready> ready = attempt(Collections.min(List.of(HEALTH_TIMEOUT, startTimeout)));
            if (ready.isPresent()) {
                return ready.get();
            }
            if (failedAnswers >= MOST_FAILED_ANSWERS) {
                return new NotReady("came up but did not generate: " + lastSeen);
            }
            Duration waited = Duration.ofNanos(System.nanoTime() - startNs);
            if (waited.compareTo(startTimeout) >= 0) {
                return new NotReady(
                        "did not start within " + Format.duration(startTimeout.toMillis()) + ": " + lastSeen);
            }
            // A fiftieth of the wait so far: start-up is then timed to 2%, and a slow engine's log is not flooded.
            Thread.sleep(Math.clamp(waited.toMillis() / 50, 10, 1000) + 200L * failedAnswers);
        }
    }

    private Optional<Ready> attempt(Duration healthTimeout) throws InterruptedException {
        try {
            if (server.get("/health", healthTimeout).status() == 503) {
                lastSeen = "it still answers 503, loading";
                return Optional.empty();
            }
        } catch (IOException e) {
            lastSeen = String.valueOf(e.getMessage());
            return Optional.empty();
        }
        long healthy = requireNonNullElse(healthyNs, System.nanoTime());
        healthyNs = healthy;
        Duration timeout = Duration.ofMillis(workload.timeoutMs());
        try {
            Capabilities capabilities = Probe.capabilities(server, model, workload.request(), timeout);
            RequestRecord answer = OneRequest.send(
                    server, capabilities, question.options(), question.prompt(), question.maxTokens(), timeout);
            if (answer.completed()) {
                return Optional.of(new Ready(capabilities, answer, healthy, System.nanoTime()));
            }
            failed(String.valueOf(answer.error()), answer.endedUs() - answer.sentUs() >= workload.timeoutMs() * 900);
        } catch (IOException e) {
            failed(String.valueOf(e.getMessage()), e instanceof ReplyTimeoutException);
        }
        return Optional.empty();
    }

    private void failed(String error, boolean timedOut) {
        lastSeen = error;
        if (timedOut) {
            failedAnswers = MOST_FAILED_ANSWERS;
        } else if (!error.matches("(?s).*HTTP 50[23].*")) {
            // 502 and 503 come from an engine that is loading, or from a proxy before it.
            failedAnswers++;
        }
    }
}
