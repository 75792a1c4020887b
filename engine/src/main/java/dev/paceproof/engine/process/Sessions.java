package dev.paceproof.engine.process;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Takes a command out of the terminal's foreground group, so that Ctrl-C reaches Paceproof alone. Java cannot ask for
 * that, so {@code setsid} does it, or Perl on macOS. Both replace themselves with the command and interpret none of it.
 */
public final class Sessions {
    public static final ProcessBuilder.Redirect NO_INPUT = ProcessBuilder.Redirect.from(new File("/dev/null"));

    static final List<String> THROUGH_PERL =
            List.of("perl", "-e", "setpgrp(0, 0); exec {$ARGV[0]} @ARGV; warn \"$ARGV[0]: $!\\n\"; exit 126", "--");
    private static final List<String> PREFIX = Stream.of(List.of("setsid"), THROUGH_PERL)
            .flatMap(words -> locate(words).stream())
            .findFirst()
            .orElse(List.of());

    private Sessions() {}

    public static boolean available() {
        return !PREFIX.isEmpty();
    }

    public static List<String> detached(List<String> command) {
        return Stream.concat(PREFIX.stream(), command.stream()).toList();
    }

    private static Optional<List<String>> locate(List<String> words) {
        return Programs.find(words.getFirst(), Map.of(), Path.of("/"))
                .or(() -> Programs.onPath(words.getFirst()))
                .map(program -> Stream.concat(
                                Stream.of(program.toString()), words.stream().skip(1))
                        .toList());
    }
}
