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
import java.util.stream.Stream;

/** The calling thread's part of a phase: setting up, recording, and winding down. */
final class Phase {
    private static final int MAX_OPENED_AHEAD = 16_384;
    /** From this many connections on, pauses and the client's other threads show in the times. */
    static final int CROWD = 256;

    private final Server server;
    private final String metricsPath;
    private final SlicedPlan plan;
    private final RunOptions options;
    private final RequestEncoder encoder;
    private final Recorder recorder;
    private final ClientWatch watch = new ClientWatch();
    private final Surplus surplus = new Surplus();
    private Optional<Counters> countersBefore = Optional.empty();
    private int failures;

    Phase(Server server, Capabilities capabilities, RequestOptions request, RequestPlan plan, RunOptions options) {
        this.server = server;
        this.metricsPath = Dialects.of(capabilities).metricsPath();
        this.plan = new SlicedPlan(plan);
        this.options = options;
        this.encoder = new RequestEncoder(
                server,
                capabilities,
                request,
                new Wishes(plan.sharesPrefixes(), options.tokenIds(), options.topLogprobs()));
        this.recorder = new Recorder(Dialects.tokenizer(server, capabilities).orElse(null), encoder, server);
    }

    PhaseRecord run(int laneCount, Slicer slicer, Meter meter, Consumer<RequestRecord> sink)
            throws InterruptedException {
        List<Lane.Effort> efforts =
                Stream.generate(Lane.Effort::new).limit(laneCount).toList();
        List<Long> slicesUs = new ArrayList<>();
        do {
            int slice = slicesUs.size();
            long fromUs = watch.lastEndedUs();
            slicer.before(slice);
            plan.begin(slicer.slicing()
                    .map(slicing -> slicing.conversations(slice))
                    .orElse(Long.MAX_VALUE));
            runSlice(slice == 0, efforts, meter, sink);
            slicer.after(slice);
            slicesUs.add(watch.lastEndedUs() - fromUs);
        } while (!(options.stopAtFirstFailure() && failures > options.toleratedFailures())
                && watch.lastEndedUs() <= plan.lastDepartureUs()
                && plan.hasMore());
        ClientHealth health = watch.health(efforts);
        SortedMap<String, Double> moved = new TreeMap<>();
        if (countersBefore.isPresent()) {
            Counters.scrape(server, metricsPath).ifPresent(after -> moved.putAll(after.since(countersBefore.get())));
        }
        return new PhaseRecord(
                watch.lastEndedUs(),
                health,
                moved,
                List.of(),
                encoder.sent(),
                slicer.slicing().isPresent() ? slicesUs : List.of(),
                plan.notes());
    }

    /** Counters are not read between slices, where a slow answer would give the server time off the clock. */
    private void runSlice(boolean first, List<Lane.Effort> efforts, Meter meter, Consumer<RequestRecord> sink)
            throws InterruptedException {
        int laneCount = efforts.size();
        int connections = Math.clamp(plan.expectedConnections(), 1, MAX_OPENED_AHEAD);
        Outbox outbox = new Outbox();
        Feed feed = new Feed(plan, encoder, connections, outbox);
        Dispatcher dispatcher = new Dispatcher(
                plan,
                feed,
                outbox,
                encoder,
                options,
                new Dispatcher.Earlier(watch.lastEndedUs(), failures, surplus, meter));
        List<Lane> lanes = IntStream.range(0, laneCount)
                .mapToObj(number -> new Lane(
                        server.pool(Loop.forLoad(number), options.timeout()), dispatcher, outbox, efforts.get(number)))
                .toList();
        BackgroundThrottle throttle = new BackgroundThrottle(connections >= CROWD);
        try {
            feed.start(dispatcher::wake);
            feed.awaitFirstWave();
            if (first && options.scrapeMetrics()) {
                countersBefore = Counters.scrape(server, metricsPath);
            }
            for (int i = 0; i < laneCount; i++) {
                lanes.get(i).openAhead((connections + laneCount - 1 - i) / laneCount);
            }

            if (connections >= CROWD) {
                // Or the first collection on the clock would copy every connection and waiting request.
                System.gc();
            }
            meter.start();
            dispatcher.start(lanes);
            for (Flight flight = outbox.take(); flight != null; flight = outbox.take()) {
                RequestRecord record = recorder.record(flight);
                watch.add(record, flight.heldUs());
                failures += record.completed() ? 0 : 1;
                flight.meterUpTo(record.outputTokens());
                meter.requestEnded();
                sink.accept(record);
                // Only a trial, which stops at a failure, may keep its records in memory.
                flight.releaseSurplus(options.stopAtFirstFailure());
                if (outbox.hasTimeToSpare()) {
                    throttle.restIfDue();
                }
            }
        } finally {
            meter.stop();
            dispatcher.halt();
            lanes.forEach(Lane::close);
            feed.stop();
            lanes.forEach(Lane::awaitClosed);
        }
        for (Lane lane : lanes) {
            lane.awaitEffort();
        }
    }
}
