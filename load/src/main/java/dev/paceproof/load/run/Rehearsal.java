package dev.paceproof.load.run;

import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.RequestLog;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.load.http.CannedServer;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.RequestPlan;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Runs the whole client against a server in this process before a clock starts, so that classes are loaded and code
 * is compiled by then. A light load gets one short round. A heavier one gets rounds until the compiler falls quiet or
 * a budget is spent. What has been rehearsed counts for the life of the process.
 */
final class Rehearsal {
    private static final int LIGHT_REQUESTS = 48;
    private static final int ROUND_REQUESTS = 4000;
    private static final int QUIET_ROUNDS = 3;
    /** The share of a round that the compiler may work and still count as quiet. */
    private static final double QUIET = 0.1;

    private static final RunOptions OPTIONS = new RunOptions(Duration.ofSeconds(5), true, false, 0, false);

    private static long spentNs;
    /** A long compilation is counted only once it ends, so one quiet round proves little. */
    private static int quietRounds;

    private Rehearsal() {}

    static synchronized void before(RequestPlan plan, RequestOptions request, EngineDialect dialect)
            throws InterruptedException {
        int connections = plan.expectedConnections();
        long budgetNs = TimeUnit.MILLISECONDS.toNanos(connections >= Phase.CROWD ? 4000 : connections >= 48 ? 1500 : 0);
        if (spentNs > budgetNs || quietRounds == QUIET_ROUNDS) {
            return;
        }
        RequestOptions plain =
                new RequestOptions(request.api(), null, true, null, null, null, true, new TreeMap<>(), new TreeMap<>());
        Capabilities capabilities =
                new Capabilities(dialect.name(), null, "rehearsal", null, false, false, false, true, dialect.traits());
        try (CannedServer canned = new CannedServer(RehearsalScript.responses(request.api()));
                Server server = Server.at(canned.url(), new TreeMap<>());
                RequestLog log = new RequestLog(OutputStream.nullOutputStream())) {
            Consumer<RequestRecord> sink = log.andThen(new Measures()::add);
            do {
                long roundNs = System.nanoTime();
                long compiledMs = compiledMs();
                RequestPlan round = RehearsalScript.plan(budgetNs > 0 ? ROUND_REQUESTS : LIGHT_REQUESTS);
                new Phase(server, capabilities, plain, round, OPTIONS).run(1, Slicer.NONE, new Meter(), sink);
                long tookNs = System.nanoTime() - roundNs;
                quietRounds = (compiledMs() - compiledMs) * 1e6 < QUIET * tookNs ? quietRounds + 1 : 0;
                spentNs += tookNs;
            } while (spentNs <= budgetNs && quietRounds < QUIET_ROUNDS);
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
