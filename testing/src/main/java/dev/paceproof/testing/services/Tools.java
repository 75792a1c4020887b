package dev.paceproof.testing.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Real programs that tests lean on. */
public final class Tools {
    private Tools() {}

    /** Its path: from the PATH, or else from conda-forge. The test is skipped aloud where neither has it. */
    public static String require(String name) {
        return onPath(name).orElseGet(() -> CondaPackages.install(name)).toString();
    }

    static Optional<Path> onPath(String name) {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .map(folder -> Path.of(folder).resolve(name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** For a program that runs in the sandbox, which sees the system's folders and no state folder. */
    public static void requireInSystem(String name) {
        require(name);
        if (Stream.of("/usr/local/bin", "/usr/bin", "/bin")
                .noneMatch(folder -> Files.isExecutable(Path.of(folder, name)))) {
            throw RealParts.missing(name + " is not in /usr/bin, where the sandbox looks for it");
        }
    }

    /** Gives what it printed. It must succeed. */
    public static String run(Path folder, String program, String... arguments)
            throws IOException, InterruptedException {
        Process process = new ProcessBuilder(Stream.concat(Stream.of(require(program)), Stream.of(arguments))
                        .toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
