package dev.paceproof.trial.compare;

import dev.paceproof.checks.canary.Canaries;
import dev.paceproof.core.identity.Secrets;
import dev.paceproof.core.json.Json;
import dev.paceproof.core.requests.Capabilities;
import dev.paceproof.core.requests.PhaseRecord;
import dev.paceproof.core.requests.RequestLog;
import dev.paceproof.core.requests.RequestRecord;
import dev.paceproof.core.spec.RequestOptions;
import dev.paceproof.core.spec.Side;
import dev.paceproof.core.spec.Workload;
import dev.paceproof.core.trial.Failure;
import dev.paceproof.core.trial.Phase;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.run.LoadRunner;
import dev.paceproof.load.run.RunOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Sends one launch's phases, and records every request. The first failed request ends the launch. */
final class PhaseRunner {
    private final Server server;
    private final Capabilities engine;
    private final Workload workload;
    private final LaunchLedger ledger;
    private final Secrets secrets;
    private final Consumer<String> doing;

    PhaseRunner(
            Server server,
            Capabilities engine,
            Workload workload,
            LaunchLedger ledger,
            Secrets secrets,
            Consumer<String> doing) {
        this.server = server;
        this.engine = engine;
        this.workload = workload;
        this.ledger = ledger;
        this.secrets = secrets;
        this.doing = doing;
    }

    void canaries(Phase phase, int repeats) throws LaunchFailed, InterruptedException {
        RequestOptions usual = workload.request();
        RequestOptions toTheirEnd = new RequestOptions(
                usual.api(),
                usual.path(),
                usual.stream(),
                usual.temperature(),
                usual.topP(),
                usual.topK(),
                false,
                usual.headers(),
                usual.extraBody());
        // Only the baseline's log-probabilities are trusted, so only the baseline is asked for them.
        boolean logprobs = engine.logprobs() && ledger.launch().side().equals(Side.BASELINE);
        run(
                phase,
                Canaries.plan(repeats),
                toTheirEnd,
                logprobs ? Canaries.TOP_LOGPROBS : 0,
                answer -> ledger.checks.add(Canaries.grade(phase, answer)));
    }

    void load(Phase phase, RequestPlan plan) throws LaunchFailed, InterruptedException {
        run(phase, plan, workload.request(), 0, _ -> {});
    }

    private void run(
            Phase phase, RequestPlan plan, RequestOptions request, int topLogprobs, Consumer<RequestRecord> grade)
            throws LaunchFailed, InterruptedException {
        String name = Json.word(phase).replace('_', ' ');
        doing.accept(name);
        List<RequestRecord> answers = new ArrayList<>();
        RunOptions options =
                new RunOptions(Duration.ofMillis(workload.timeoutMs()), true, true, topLogprobs, phase == Phase.LOAD);
        PhaseRecord record;
        try (plan;
                RequestLog log = new RequestLog(ledger.file(phase.fileName()))) {
            record = LoadRunner.run(server, engine, request, plan, options, answer -> {
                RequestRecord kept = answer.withErrorScrubbed(secrets::scrub);
                log.accept(kept);
                answers.add(kept);
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        answers.sort(Comparator.comparingLong(RequestRecord::index));
        answers.forEach(grade);
        ledger.phases.put(phase, record);
        ledger.requests.put(phase, answers);
        ledger.requestsNs += record.durationUs() * 1000;
        for (RequestRecord answer : answers) {
            if (!answer.completed()) {
                throw new LaunchFailed(
                        Failure.Kind.REQUEST,
                        "failed a request in the " + name + " phase: " + answer.error(),
                        answer.prompt().text());
            }
        }
        ledger.save();
    }
}
