package dev.paceproof.cli.demo.kit;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The demo's programs: those on the PATH, else conda-forge's, installed in the state folder. */
record Tools(Home home, Map<String, String> environment, Steps steps) {
    private static final boolean MAC = System.getProperty("os.name").startsWith("Mac");

    Path llama(String program) throws IOException, InterruptedException {
        return need(program, "llama.cpp");
    }

    Path ollama() throws IOException, InterruptedException {
        return need("ollama", "ollama");
    }

    private Path need(String program, String packageName) throws IOException, InterruptedException {
        Optional<Path> onPath = Programs.find(program, environment, Path.of("").toAbsolutePath());
        if (onPath.isPresent()) {
            return onPath.get();
        }
        Path prefix = home.tools().resolve(packageName);
        Path installed = prefix.resolve("bin").resolve(program);
        // A prefix cannot be moved into place, so a last file says that it is whole.
        Path complete = prefix.resolve(".complete");
        if (!Files.exists(complete) || !Files.isExecutable(installed)) {
            install(packageName, prefix);
            if (!Files.isExecutable(installed)) {
                throw new DemoUnavailableException(
                        "conda-forge's " + packageName + " has no " + program + ".",
                        DemoUnavailableException.WITHOUT_DOWNLOADS);
            }
            Files.write(complete, new byte[0]);
        }
        return installed;
    }

    private void install(String packageName, Path prefix) throws IOException, InterruptedException {
        Path conda = Programs.conda(environment)
                .orElseThrow(() -> new DemoUnavailableException(
                        "The demo needs " + packageName + ". It is not on the PATH, and there is no micromamba, mamba"
                                + " or conda to install it with.",
                        Programs.CONDA_INSTALL_LINE));
        StateFiles.deleteTree(prefix);
        // The GPU builds are gigabytes. On macOS there is one build, with no such label.
        String wanted = MAC ? packageName : packageName + "=*=cpu*";
        steps.run(
                "Installing " + packageName + " from conda-forge",
                List.of(
                        conda.toString(),
                        "create",
                        "--yes",
                        "--quiet",
                        "--prefix",
                        prefix.toString(),
                        "--override-channels",
                        "--channel",
                        "conda-forge",
                        wanted),
                Map.of(),
                MAC ? "brew install " + packageName : DemoUnavailableException.WITHOUT_DOWNLOADS);
    }
}
