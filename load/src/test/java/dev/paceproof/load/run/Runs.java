package dev.paceproof.load.run;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Runs a phase with plain settings, some of which a test changes. */
public final class Runs {
    public static final RequestOptions CHAT = new RequestOptions(
            RequestOptions.Api.CHAT, null, true, 0.0, null, null, true, new TreeMap<>(), new TreeMap<>());

    final List<RequestRecord> records = new ArrayList<>();
    Consumer<RequestRecord> sink = records::add;
    Duration timeout = Duration.ofSeconds(30);
    boolean stopAtFirstFailure;
    boolean scrapeMetrics;
    boolean tokenizer;
    EngineDialect dialect = Dialects.ALL.getLast();
    int lanes = 1;
    PhaseRecord phase;
    private final Server server;
    private int maxTokens = 20;

    private Runs(Server server) {
        this.server = server;
    }

    public static Runs of(Server server) {
        return new Runs(server);
    }

    public Runs maxTokens(int tokens) {
        maxTokens = tokens;
        return this;
    }

    PlannedRequest request(long index, Long arrivalUs) {
        return new PlannedRequest(index, "tier", Prompt.of("prompt " + index), maxTokens, arrivalUs, null);
    }

    public List<RequestRecord> run(int requests, int slots) throws InterruptedException {
        return run(new ListPlan(
                LongStream.range(0, requests).mapToObj(i -> request(i, null)).toList(), slots));
    }

    List<RequestRecord> run(RequestPlan plan) throws InterruptedException {
        Capabilities capabilities =
                new Capabilities(dialect.name(), null, "m", null, tokenizer, false, false, false, dialect.traits());
        RunOptions options = new RunOptions(timeout, stopAtFirstFailure, false, 0, scrapeMetrics);
        phase = lanes == 1
                ? LoadRunner.run(server, capabilities, CHAT, plan, options, sink)
                : new Phase(server, capabilities, CHAT, plan, options).run(lanes, Slicer.NONE, new Meter(), sink);
        return records;
    }
}
