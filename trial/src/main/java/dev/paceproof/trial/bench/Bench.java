package dev.paceproof.trial.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.evidence.bench.BenchEvidence;
import dev.paceproof.evidence.bench.BenchSpec;
import dev.paceproof.evidence.bench.Contact;
import dev.paceproof.evidence.bench.Round;
import dev.paceproof.evidence.bench.Sweep;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestLog;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.judge.bench.BenchOutcome;
import dev.paceproof.judge.bench.BenchTally;
import dev.paceproof.load.dialect.Probe;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.run.LoadRunner;
import dev.paceproof.load.run.RunOptions;
import dev.paceproof.load.workload.Planner;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run against one server. Its figures are added up as the evidence is written, so nothing is read twice. */
public final class Bench {
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration BETWEEN_PROBES = Duration.ofMillis(500);

    /** Hears how far the run is. It is called for every request, so it must be cheap. */
    public interface Watcher {
        /** A stage starts. It has no traffic if its end is not known. */
        void stage(String name, @Nullable Traffic traffic);

        void requestEnded(boolean completed);
    }

    private final BenchSpec spec;
    private final long seed;
    private final Server server;
    private final Capabilities capabilities;
    private final Watcher watcher;
    private final Secrets secrets;
    private int roundsDone;

    private Bench(BenchSpec spec, long seed, Server server, Capabilities capabilities, Watcher watcher) {
        this.spec = spec;
        this.seed = seed;
        this.server = server;
        this.capabilities = capabilities;
        this.watcher = watcher;
        secrets = Secrets.of(List.of(), spec.workload());
    }

    /**
     * A server that cannot be reached gives a result with that error and no requests.
     *
     * @param startTimeout how long to keep trying such a server
     * @param newFolder is called only once the workload is known to fit the server, so a refusal leaves no folder
     */
    public static BenchOutcome run(
            BenchSpec spec, long seed, Duration startTimeout, Supplier<RunFolder> newFolder, Watcher watcher)
            throws IOException, InterruptedException {
        Workload workload = spec.workload();
        URI url = URI.create(spec.url());
        try (Server server = spec.insecure()
                ? Server.unchecked(url, workload.request().headers())
                : Server.at(url, workload.request().headers())) {
            watcher.stage("probing " + server, null);
            Contact contact = contact(server, workload, startTimeout);
            Capabilities capabilities = contact.capabilities();
            Planner planner = capabilities == null ? null : Planner.fit(workload, server, capabilities, seed, false);
            BenchEvidence evidence = new BenchEvidence(newFolder.get());
            evidence.write(contact);
            BenchTally tally = new BenchTally(spec.masked(), contact, BenchTally.VERSION);
            try (RequestLog log = evidence.openRequests()) {
                if (capabilities != null && planner != null) {
                    new Bench(spec, seed, server, capabilities, watcher).measureEachLoad(planner, evidence, log, tally);
                }
            }
            BenchOutcome findings = tally.findings(evidence.header(), evidence.runDir());
            evidence.finish(findings.result());
            return findings;
        }
    }

    private static Contact contact(Server server, Workload workload, Duration startTimeout)
            throws InterruptedException {
        Duration timeout = Collections.min(List.of(PROBE_TIMEOUT, Duration.ofMillis(workload.timeoutMs())));
        long startNs = System.nanoTime();
        while (true) {
            try {
                return new Contact(Probe.capabilities(server, workload.model(), workload.request(), timeout), null);
            } catch (IOException e) {
                if (System.nanoTime() - startNs >= startTimeout.toNanos()) {
                    return new Contact(
                            null,
                            "Cannot use the server at %s: %s. Check the address, and that the server is up."
                                    .formatted(
                                            server,
                                            requireNonNullElse(
                                                    e.getMessage(), e.getClass().getSimpleName())));
                }
                Thread.sleep(BETWEEN_PROBES);
            }
        }
    }

    private void measureEachLoad(Planner planner, BenchEvidence evidence, RequestLog log, BenchTally tally)
            throws InterruptedException {
        Traffic base = spec.workload().traffic();
        Sweep sweep = spec.sweep();
        if (sweep == null) {
            measure(new Load(0, null, "", base, planner), evidence, log, tally);
            return;
        }
        for (OptionalDouble next = sweep.next(List.of(), base);
                next.isPresent();
                next = sweep.next(tally.tried(), base)) {
            double load = next.getAsDouble();
            Traffic traffic = sweep.traffic(base, load);
            String label = " at " + sweep.axis().describe(load);
            measure(
                    new Load(tally.points().size(), load, label, traffic, planner.withTraffic(traffic)),
                    evidence,
                    log,
                    tally);
            // A server that completes nothing is down or refuses these requests, at any load.
            if (tally.points().getLast().figures().requests().completed() == 0) {
                return;
            }
        }
    }

    private record Load(int point, @Nullable Double value, String label, Traffic traffic, Planner planner) {}

    private void measure(Load load, BenchEvidence evidence, RequestLog log, BenchTally tally)
            throws InterruptedException {
        List<String> warnings = new ArrayList<>(load.planner().warnings());
        warnings.addAll(Dialects.of(capabilities).warnings(spec.workload(), server));
        warmUp(load).ifPresent(warnings::add);
        for (int i = 1; i <= spec.rounds(); i++) {
            watcher.stage(
                    "measuring" + load.label() + (spec.rounds() > 1 ? ", round " + i + " of " + spec.rounds() : ""),
                    load.traffic());
            AnswerSample sample = new AnswerSample();
            AtomicLong requests = new AtomicLong();
            PhaseRecord phase = send(load.planner().timed(roundSeed()), true, request -> {
                log.accept(request);
                tally.add(load.point(), request);
                sample.offer(request);
                requests.incrementAndGet();
            });
            Tokenizer tokenizer = Dialects.tokenizer(server, capabilities).orElse(null);
            Round.Recount recount = tokenizer == null ? null : sample.recount(tokenizer);
            Round round =
                    new Round(load.point(), load.value(), load.traffic(), requests.get(), phase, recount, warnings);
            evidence.write(roundsDone++, round);
            tally.end(round);
        }
    }

    /** A failure here does not end the run: the measured requests will show how the server fails, and how often. */
    private Optional<String> warmUp(Load load) throws InterruptedException {
        if (Objects.equals(spec.workload().warmup(), 0)) {
            return Optional.empty();
        }
        watcher.stage("warming up" + load.label(), null);
        AtomicReference<@Nullable String> error = new AtomicReference<>();
        send(load.planner().warmup(roundSeed()), false, request -> error.compareAndSet(null, request.error()));
        return Optional.ofNullable(error.get()).map(message -> "A warm-up request failed: " + message);
    }

    private long roundSeed() {
        return Seeds.derive(seed, "round", roundsDone);
    }

    private PhaseRecord send(RequestPlan plan, boolean measured, Consumer<RequestRecord> sink)
            throws InterruptedException {
        Workload workload = spec.workload();
        // Token ids are not asked for: some engines give them only with log-probabilities, which cost time.
        RunOptions options = new RunOptions(Duration.ofMillis(workload.timeoutMs()), false, false, 0, measured);
        try (plan) {
            return LoadRunner.run(server, capabilities, workload.request(), plan, options, request -> {
                sink.accept(request.withErrorScrubbed(secrets::scrub));
                watcher.requestEnded(request.completed());
            });
        }
    }
}
