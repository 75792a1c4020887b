package dev.paceproof.cli.contest;

import dev.paceproof.campaign.hooks.Capacity;
import dev.paceproof.campaign.hosts.Fleet;
import dev.paceproof.campaign.work.Dispatcher;
import dev.paceproof.campaign.work.Installation;
import dev.paceproof.campaign.work.StageContext;
import dev.paceproof.campaign.work.StageScheduler;
import dev.paceproof.campaign.work.Threads;
import dev.paceproof.cli.client.ServerAddress;
import dev.paceproof.cli.log.Log;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.server.Dashboard;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A whole server: its state, its workers and its dashboard. */
public final class RunningServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunningServer.class);

    public static final int DEFAULT_RATE = 50;

    private final Installation installation;
    private final StageScheduler workers;
    private final Dashboard dashboard;
    private final List<Thread> watchers = new ArrayList<>();

    public RunningServer(Context context, Dashboard.Options options, ServerBackends backends) throws IOException {
        Dispatcher dispatcher = backends.dispatcher(context);
        installation = Installation.open(context.home(), context.clock(), backends.stores());
        Log.conceal(Secrets.ofProcess(List.of(), Map.of("PACEPROOF_TOKEN", installation.token())));
        workers = new StageScheduler(new StageContext(
                installation.storage(),
                dispatcher,
                installation.key(),
                backends.registry(),
                LOG::info,
                backends.hooks()));
        try {
            dashboard = new Dashboard(
                    installation,
                    options,
                    new IndexedRuns(context.runs()),
                    backends.fleet(),
                    backends.hooks(),
                    workers::alive);
        } catch (IOException e) {
            installation.close();
            throw new InputException(
                    "Cannot listen on " + options.host() + " port " + options.port() + ": " + e.getMessage()
                            + ". Choose another --port or --host.",
                    e);
        }
        StateFiles.replace(ServerAddress.urlFile(context.home()), url() + "\n");
        workers.start();
        if (backends.capacity() != null && backends.fleet() != null) {
            Capacity capacity = new Capacity(
                    backends.capacity(), installation.storage().folder().resolve("capacity"), context.clock());
            Fleet fleet = backends.fleet();
            watchers.add(Thread.ofPlatform().daemon().name("capacity").start(() -> capacity.watch(fleet::status)));
        }
        LOG.info("The server of Paceproof {} has started at {}.", Context.version(), url());
    }

    public URI url() {
        return dashboard.url();
    }

    /** A signal ends the process. Nothing needs saving first: every stage is safe against a kill. */
    public void awaitStop() throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> LOG.info("The server is stopping."), "shutdown"));
        Thread.sleep(Long.MAX_VALUE);
    }

    @Override
    public void close() throws IOException {
        dashboard.close();
        Threads.stop(watchers);
        workers.close();
        installation.close();
    }
}
