package dev.paceproof.load.run;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.RequestPlan;
import java.util.function.Consumer;

/**
 * Runs one phase.
 *
 * <p>Three kinds of thread share the work, with bounded queues between them. A {@link Feed} thread reads the plan and
 * encodes requests ahead of time. Event loops, one to a {@link Lane}, send them and read the answers, and do nothing
 * else. The calling thread turns answers into records for the sink.
 */
public final class LoadRunner {
    private static final int CORES_PER_LANE = 3;
    private static final int CONNECTIONS_PER_LANE = 16;
    private static final int MAX_LANES = 8;

    private LoadRunner() {}

    /**
     * The sink is called on this thread, in the order that requests end. If the thread is interrupted, or the plan or
     * the sink throws, requests in flight are dropped unrecorded. The caller closes the plan.
     */
    public static PhaseRecord run(
            Server server,
            Capabilities capabilities,
            RequestOptions request,
            RequestPlan plan,
            RunOptions options,
            Consumer<RequestRecord> sink)
            throws InterruptedException {
        return run(server, capabilities, request, plan, options, Slicer.NONE, new Meter(), sink);
    }

    /** The same in slices, for a plan with no schedule. Every time that is recorded leaves out the gaps between them. */
    public static PhaseRecord run(
            Server server,
            Capabilities capabilities,
            RequestOptions request,
            RequestPlan plan,
            RunOptions options,
            Slicer slicer,
            Meter meter,
            Consumer<RequestRecord> sink)
            throws InterruptedException {
        Rehearsal.before(plan, request, Dialects.of(capabilities));
        int lanes = Math.min(
                Runtime.getRuntime().availableProcessors() / CORES_PER_LANE,
                plan.expectedConnections() / CONNECTIONS_PER_LANE);
        return new Phase(server, capabilities, request, plan, options)
                .run(Math.clamp(lanes, 1, MAX_LANES), slicer, meter, sink);
    }
}
