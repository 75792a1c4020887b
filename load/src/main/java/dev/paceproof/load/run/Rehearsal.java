package dev.paceproof.load.run;

import dev.paceproof.core.metrics.Measures;
import dev.paceproof.core.requests.Capabilities;
import dev.paceproof.core.requests.RequestLog;
import dev.paceproof.core.requests.RequestRecord;
import dev.paceproof.core.spec.RequestOptions;
import dev.paceproof.load.http.CannedServer;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.RequestPlan;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

import dev.paceproof.core.requests.Capabilities.Dialect;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/**
 * Runs the whole client against a server in this process before a clock starts, so that classes are loaded and code
 * is compiled by then. A light load gets one short round. A heavy one gets rounds until the compiler falls quiet. Each
 * happens once in a process.
 */
final class Rehearsal {
    private static final int HEAVY_CONNECTIONS = 48;
    private static final int LIGHT_REQUESTS = 48;
    private static final int ROUND_REQUESTS = 4000;
    private static final long MOST_NS = 4_000_000_000L;
    /** The share of a round that the compiler may work and still count as quiet. */
    private static final double QUIET = 0.1;

    private static final RunOptions OPTIONS = new RunOptions(Duration.ofSeconds(5), true, false, 0, false);
    private static final AtomicBoolean LIGHT_DONE = new AtomicBoolean();
    private static final AtomicBoolean HEAVY_DONE = new AtomicBoolean();

    private Rehearsal() {}

    static void before(RequestPlan plan, RequestOptions request, Dialect dialect) throws InterruptedException {
        boolean first = !LIGHT_DONE.getAndSet(true);
        boolean heavy = plan.expectedConnections() >= HEAVY_CONNECTIONS && !HEAVY_DONE.getAndSet(true);
        if (!first && !heavy) {
            return;
        }
        RequestOptions plain = new RequestOptions(
                request.api(), null, true, null, null, null, true, new TreeMap<>(), new TreeMap<>());
        Capabilities capabilities = new Capabilities(dialect, null, "rehearsal", null, false, false, false, true);
        try (CannedServer canned = new CannedServer(RehearsalScript.responses(request.api()));
                Server server = Server.at(canned.url(), new TreeMap<>());
                RequestLog log = new RequestLog(OutputStream.nullOutputStream())) {
            Consumer<RequestRecord> sink = log.andThen(new Measures()::add);
            long startNs = System.nanoTime();
            int quietRounds = 0;
            do {
                long roundNs = System.nanoTime();
                long compiledMs = compiledMs();
                RequestPlan round = RehearsalScript.plan(heavy ? ROUND_REQUESTS : LIGHT_REQUESTS);
                new Phase(server, capabilities, plain, round, OPTIONS).run(1, sink);
                boolean quiet = (compiledMs() - compiledMs) * 1e6 < QUIET * (System.nanoTime() - roundNs);
                // A long compilation is counted only once it ends, so one quiet round proves little.
                quietRounds = quiet ? quietRounds + 1 : 0;
            } while (heavy && quietRounds < 3 && System.nanoTime() - startNs < MOST_NS);
        } catch (IOException e) {
            // Without loopback the client starts cold, which its own lag will show.
        }
    }

    private static long compiledMs() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return compiler != null && compiler.isCompilationTimeMonitoringSupported()
                ? compiler.getTotalCompilationTime()
                : 0;
    }
}
