package dev.paceproof.cli.demo.kit;

import dev.paceproof.engine.download.SetupProgress;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.launch.Engine;
import dev.paceproof.engine.launch.LocalLauncher;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/** Runs the set-up's programs through the launcher, so that they end with Paceproof as engines do. */
record Steps(Home home, Path scratch, SetupProgress progress) {
    private static final Duration POLL = Duration.ofMillis(25);
    private static final Duration LIMIT = Duration.ofHours(2);
    private static final Fingerprint SETUP = new Fingerprint("setup", new TreeMap<>());

    Engine start(List<String> command, Map<String, String> environment) throws IOException, InterruptedException {
        Side side = new Side(
                "demo",
                new SideSource.Command(),
                command,
                new TreeMap<>(environment),
                List.of(),
                scratch.toString(),
                List.of(),
                List.of(),
                null,
                LIMIT.toMillis(),
                null);
        return new LocalLauncher(home).launch(side, SETUP, Files.createTempFile(scratch, "step", ".log"));
    }

    /** Announces a command, and runs it to its end. */
    void run(String description, List<String> command, Map<String, String> environment, String lineOnFailure)
            throws IOException, InterruptedException {
        progress.step(description);
        long start = System.nanoTime();
        try (Engine program = start(command, environment)) {
            while (program.exitStatus().isEmpty() && System.nanoTime() - start < LIMIT.toNanos()) {
                pause();
            }
            OptionalInt status = program.exitStatus();
            if (!status.equals(OptionalInt.of(0))) {
                String how = status.isEmpty() ? " did not finish" : " failed with status " + status.getAsInt();
                throw new DemoUnavailableException(description + how + ":\n" + program.logTail(), lineOnFailure);
            }
        }
    }

    static void pause() throws InterruptedException {
        if (LocalLauncher.shuttingDown()) {
            throw new InterruptedException("Paceproof is shutting down");
        }
        Thread.sleep(POLL);
    }
}
