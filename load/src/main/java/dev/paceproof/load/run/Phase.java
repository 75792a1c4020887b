package dev.paceproof.load.run;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.ClientHealth;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.load.dialect.RequestEncoder;
import dev.paceproof.load.http.Loop;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.scrape.Counters;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The calling thread's part of a phase: setting up, recording, and winding down. */
final class Phase {
    private static final int MAX_OPENED_AHEAD = 16_384;
    /** From this many connections on, pauses and the client's other threads show in the times. */
    static final int CROWD = 256;

    private final Server server;
    private final String metricsPath;
    private final RequestPlan plan;
    private final RunOptions options;
    private final RequestEncoder encoder;
    private final Recorder recorder;
    private final Outbox outbox = new Outbox();

    Phase(Server server, Capabilities capabilities, RequestOptions request, RequestPlan plan, RunOptions options) {
        this.server = server;
        this.metricsPath = Dialects.of(capabilities).metricsPath();
        this.plan = plan;
        this.options = options;
        this.encoder = new RequestEncoder(
                server,
                capabilities,
                request,
                new Wishes(plan.sharesPrefixes(), options.tokenIds(), options.topLogprobs()));
        this.recorder = new Recorder(Dialects.tokenizer(server, capabilities).orElse(null), encoder);
    }

    PhaseRecord run(int laneCount, Consumer<RequestRecord> sink) throws InterruptedException {
        int connections = Math.clamp(plan.expectedConnections(), 1, MAX_OPENED_AHEAD);
        Feed feed = new Feed(plan, encoder, connections, outbox);
        Dispatcher dispatcher = new Dispatcher(plan, feed, outbox, encoder, options);
        List<Lane> lanes = IntStream.range(0, laneCount)
                .mapToObj(number -> new Lane(server.pool(Loop.forLoad(number), options.timeout()), dispatcher, outbox))
                .toList();
        Optional<Counters> before;
        BackgroundThrottle courtesy = new BackgroundThrottle(connections >= CROWD);
        ClientWatch watch = new ClientWatch();
        try {
            feed.start(dispatcher::wake);
            feed.awaitFirstWave();
            before = options.scrapeMetrics() ? Counters.scrape(server, metricsPath) : Optional.empty();
            for (int i = 0; i < laneCount; i++) {
                lanes.get(i).openAhead((connections + laneCount - 1 - i) / laneCount);
            }

            if (connections >= CROWD) {
                // Or the first collection on the clock would copy every connection and waiting request.
                System.gc();
            }
            dispatcher.start(lanes);
            for (Flight flight = outbox.take(); flight != null; flight = outbox.take()) {
                RequestRecord record = recorder.record(flight);
                watch.add(record, flight.heldUs());
                sink.accept(record);
                // Only a trial, which stops at a failure, may keep its records in memory.
                flight.releaseSurplus(options.stopAtFirstFailure());
                if (outbox.hasTimeToSpare()) {
                    courtesy.restIfDue();
                }
            }
        } finally {
            dispatcher.halt();
            lanes.forEach(Lane::close);
            feed.stop();
            lanes.forEach(Lane::awaitClosed);
        }
        List<Lane.Effort> efforts = new ArrayList<>();
        for (Lane lane : lanes) {
            efforts.add(lane.awaitEffort());
        }
        ClientHealth health = watch.health(efforts);
        SortedMap<String, Double> moved = new TreeMap<>();
        if (before.isPresent()) {
            Counters.scrape(server, metricsPath).ifPresent(after -> moved.putAll(after.since(before.get())));
        }
        return new PhaseRecord(watch.lastEndedUs(), health, moved, List.of(), encoder.sent());
    }
}
