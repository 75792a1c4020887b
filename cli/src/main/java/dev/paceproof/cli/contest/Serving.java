package dev.paceproof.cli.contest;

import dev.paceproof.campaign.work.Installation;
import dev.paceproof.campaign.work.LocalDispatcher;
import dev.paceproof.campaign.work.Workers;
import dev.paceproof.campaign.work.Workshop;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.runs.RunKinds;
import dev.paceproof.core.input.InputException;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.server.Dashboard;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A whole server on this machine: its state, its workers and its dashboard. */
public final class Serving implements AutoCloseable {
    public static final int USUAL_PORT = 8321;
    public static final int USUAL_RATE = 50;

    private final Installation installation;
    private final Workers workers;
    private final Dashboard dashboard;

    public Serving(
            Context context,
            RunKinds kinds,
            Dashboard.Options options,
            @Nullable String registry,
            boolean unsandboxedAllowed)
            throws IOException {
        Jail jail = Jail.require(context.home(), unsandboxedAllowed);
        if (!jail.sandboxed()) {
            context.say("warning: There is no sandbox. Every patch runs with your rights, and can read the evidence.");
        }
        installation = Installation.open(context.home(), context.clock());
        workers = new Workers(new Workshop(
                installation.storage(),
                new LocalDispatcher(context.home(), jail, context.clock(), context::say),
                installation.key(),
                registry,
                context::say));
        try {
            dashboard = new Dashboard(
                    installation, options, new IndexedRuns(context.runs(), kinds), workers::alive, context::say);
        } catch (IOException e) {
            installation.close();
            throw new InputException(
                    "Cannot listen on " + options.host() + " port " + options.port() + ": " + e.getMessage()
                            + ". Choose another --port or --host.",
                    e);
        }
        StateFiles.replace(urlFile(context.home()), url() + "\n");
        workers.start();
    }

    /** Tells this machine's other commands where the server is. */
    static Path urlFile(Home home) {
        return Installation.folder(home).resolve("url");
    }

    public URI url() {
        return dashboard.url();
    }

    /** A signal ends the process. Nothing needs saving first: every stage is safe against a kill. */
    public void awaitStop() throws InterruptedException {
        Thread.sleep(Long.MAX_VALUE);
    }

    @Override
    public void close() throws IOException {
        dashboard.close();
        workers.close();
        installation.close();
    }
}
