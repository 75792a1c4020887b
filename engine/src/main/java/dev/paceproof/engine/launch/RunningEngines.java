package dev.paceproof.engine.launch;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The engines of this JVM, which a shutdown hook stops on Ctrl-C, TERM or exit. */
final class RunningEngines {
    interface Start {
        Engine start() throws IOException;
    }

    private static final Set<Engine> ENGINES = ConcurrentHashMap.newKeySet();
    private static volatile boolean shuttingDown;

    static {
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(RunningEngines::stopAll, "stop-engines"));
        } catch (IllegalStateException e) {
            shuttingDown = true;
        }
    }

    private RunningEngines() {}

    static boolean shuttingDown() {
        return shuttingDown;
    }

    /** Starts under the hook's lock, so that no engine can start behind the hook's back. */
    static synchronized Engine add(Start start) throws IOException, InterruptedException {
        if (shuttingDown) {
            throw new InterruptedException("Paceproof is shutting down");
        }
        Engine engine = start.start();
        ENGINES.add(engine);
        return engine;
    }

    static void remove(Engine engine) {
        ENGINES.remove(engine);
    }

    private static void stopAll() {
        synchronized (RunningEngines.class) {
            shuttingDown = true;
        }
        ENGINES.forEach(Engine::stop);
    }
}
