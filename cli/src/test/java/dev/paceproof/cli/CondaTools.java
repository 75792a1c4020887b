package dev.paceproof.cli;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Programs that tests need and few machines have. Each is taken from the PATH, or installed once from conda-forge. */
public final class CondaTools {
    private CondaTools() {}

    public static synchronized String require(String program, String packageName)
            throws IOException, InterruptedException {
        Optional<Path> onPath = Programs.onPath(program);
        if (onPath.isPresent()) {
            return onPath.get().toString();
        }
        Path prefix = Home.fromEnvironment().tools().resolve(packageName);
        if (!Files.exists(prefix.resolve(".complete"))) {
            Path conda = Programs.conda(System.getenv())
                    .orElseThrow(() -> RealParts.missing(
                            program + " is not on the PATH, and there is no micromamba or conda to install it with"));
            StateFiles.deleteTree(prefix);
            Process install = new ProcessBuilder(
                            conda.toString(),
                            "create",
                            "--yes",
                            "--quiet",
                            "--prefix",
                            prefix.toString(),
                            "--override-channels",
                            "--channel",
                            "conda-forge",
                            packageName)
                    .redirectErrorStream(true)
                    .start();
            String output = install.inputReader().readAllAsString();
            if (install.waitFor() != 0) {
                throw RealParts.missing(packageName + " cannot be installed: " + output);
            }
            Files.createFile(prefix.resolve(".complete"));
        }
        return Stream.of("bin", "sbin")
                .map(folder -> prefix.resolve(folder).resolve(program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> RealParts.missing(packageName + " has no " + program))
                .toString();
    }
}
