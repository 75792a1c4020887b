package dev.paceproof.engine.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.testing.services.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** Real processes and files for tests. */
public final class Fixtures {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private Fixtures() {}

    public static Side side(Path directory, Map<String, String> env, String... command) {
        return new Side(
                "baseline",
                new SideSource.Command(),
                List.of(command),
                new TreeMap<>(env),
                List.of(),
                directory.toString(),
                List.of(),
                List.of(),
                null,
                1000,
                null);
    }

    public static Path script(Path file, String body) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    public static Process jvm(Class<?> main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    public static void await(String what, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start)).as(what).isLessThan(TIMEOUT);
            Thread.sleep(10);
        }
    }

    /** Waits until a script has written that many pids to a file, one a line. */
    public static List<Long> awaitPids(Path file, int count) throws InterruptedException {
        await(
                "pids in " + file,
                () -> SystemText.ofFile(file.toString()).lines().count() == count);
        return SystemText.ofFile(file.toString()).lines().map(Long::valueOf).toList();
    }

    public static boolean isRunning(long pid) {
        return ProcessTable.ofThisHost().row(pid).isPresent();
    }

    /** Writes {@link #UNRULY_COUNT} pids to the file "pids", each of a process that hides from the tree in its own way. */
    public static Path unrulyTree(Path directory) throws IOException {
        Tools.require("perl");
        script(directory.resolve("idle"), "echo $$ >> pids; exec sleep 120");
        return script(directory.resolve("tree"), """
                ./idle &
                (./idle &)
                (env -i ./idle &)
                (perl -MPOSIX -e 'setsid; exec "./idle"' &)
                env -i PATH="$PATH" perl -MPOSIX -e 'setsid; exec "./idle"' &
                exec ./idle""");
    }

    public static final int UNRULY_COUNT = 6;
}
