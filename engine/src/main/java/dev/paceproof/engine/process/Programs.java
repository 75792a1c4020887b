package dev.paceproof.engine.process;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs as a shell would. */
public final class Programs {
    public static final String CONDA_INSTALL_LINE =
            System.getProperty("os.name").startsWith("Mac")
                    ? "brew install micromamba"
                    : "bash <(curl -L https://micro.mamba.pm/install.sh)";
    private static final String DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

    private Programs() {}

    public static Optional<Path> onPath(String name) {
        return find(name, System.getenv(), Path.of("").toAbsolutePath());
    }

    /** Links stay unresolved: a virtual environment's Python knows its packages by the path that it was called by. */
    public static Optional<Path> find(String name, Map<String, String> environment, Path directory) {
        Stream<Path> folders = name.contains("/")
                ? Stream.of(directory)
                : Arrays.stream(environment.getOrDefault("PATH", DEFAULT_PATH).split(":", -1))
                        .map(directory::resolve);
        String relative = name.startsWith("./") ? name.replaceFirst("^(\\./+)+", "") : name;
        return folders.map(folder -> folder.resolve(relative))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** The first of micromamba, mamba and conda that is installed. */
    public static Optional<Path> conda(Map<String, String> environment) {
        return Stream.of("micromamba", "mamba", "conda", environment.get("MAMBA_EXE"), environment.get("CONDA_EXE"))
                .filter(Objects::nonNull)
                .flatMap(name -> find(name, environment, Path.of("").toAbsolutePath()).stream())
                .findFirst();
    }
}
