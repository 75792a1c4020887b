package dev.paceproof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.engine.process.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Real programs that tests lean on. */
public final class Tools {
    private Tools() {}

    public static String require(String name) {
        return Programs.onPath(name)
                .orElseThrow(() -> RealParts.missing(name + " is not on the PATH"))
                .toString();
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
