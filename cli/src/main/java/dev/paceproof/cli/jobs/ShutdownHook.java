package dev.paceproof.cli.jobs;

/** Runs if a signal ends the process before this is closed. */
final class ShutdownHook implements AutoCloseable {
    private final Thread hook;

    ShutdownHook(Runnable action) {
        hook = new Thread(action);
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            // The process is being stopped, which is what the hook is for.
        }
    }
}
