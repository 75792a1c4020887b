package dev.paceproof.testing.services;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Installs a program that tests need and few machines have from conda-forge, once, into the state folder. */
public final class CondaPackages {
    /** Programs that the product itself looks for on the PATH are installed by {@code scripts/test-tools.sh}. */
    private static final Map<String, String> PACKAGE_OF_PROGRAM = Map.ofEntries(
            Map.entry("actionlint", "actionlint"),
            Map.entry("docker-compose", "docker-compose"),
            Map.entry("etcd", "etcd"),
            Map.entry("initdb", "postgresql"),
            Map.entry("kube-apiserver", "kubernetes-server"),
            Map.entry("kubectl", "kubernetes-server"),
            Map.entry("nginx", "nginx"),
            Map.entry("openssl", "openssl"),
            Map.entry("skopeo", "skopeo"),
            Map.entry("temporal", "temporalio-cli"),
            Map.entry("weed", "seaweedfs"));

    private CondaPackages() {}

    /** The rule of {@code Home}, which this module cannot use because the tests of its module use this one. */
    public static Path folder() {
        String chosen = System.getenv().getOrDefault("PACEPROOF_HOME", "");
        Path user = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
        Path data = Path.of(System.getenv().getOrDefault("XDG_DATA_HOME", ""));
        if (System.getProperty("os.name").startsWith("Mac")) {
            data = user.resolve("Library/Application Support");
        } else if (!data.isAbsolute()) {
            data = user.resolve(".local/share");
        }
        return (chosen.isEmpty() ? data.resolve("paceproof") : Path.of(chosen))
                .resolve("tools")
                .toAbsolutePath()
                .normalize();
    }

    /** For a program that is not on the PATH. Tests in other processes may ask for the same one at the same time. */
    static synchronized Path install(String program) {
        String name = PACKAGE_OF_PROGRAM.get(program);
        if (name == null) {
            throw RealParts.missing(program + " is not on the PATH");
        }
        Path prefix = folder().resolve(name);
        try (FileChannel lock = FileChannel.open(
                        Files.createDirectories(folder()).resolve(name + ".lock"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE);
                var _ = lock.lock()) {
            if (!Files.exists(prefix.resolve(".complete"))) {
                create(program, name, prefix);
            }
        } catch (IOException e) {
            throw RealParts.missing(program + " is not on the PATH, and cannot be installed in " + prefix + ": " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        return Stream.of("bin", "sbin")
                .map(folder -> prefix.resolve(folder).resolve(program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> RealParts.missing(prefix + " has no " + program));
    }

    private static void create(String program, String name, Path prefix) throws IOException, InterruptedException {
        Path conda = Stream.of("micromamba", "mamba", "conda", System.getenv("MAMBA_EXE"), System.getenv("CONDA_EXE"))
                .filter(Objects::nonNull)
                .flatMap(each -> Tools.onPath(each).stream())
                .findFirst()
                .orElseThrow(() -> RealParts.missing(
                        program + " is not on the PATH, and there is no micromamba or conda to install it with"));
        Tools.run(folder(), "rm", "-rf", name);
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
                        name)
                .redirectErrorStream(true)
                .start();
        install.getOutputStream().close();
        String output = install.inputReader().readAllAsString();
        if (install.waitFor() != 0) {
            throw RealParts.missing(
                    program + " is not on the PATH, and conda-forge's " + name + " cannot be installed\n" + output);
        }
        Files.createFile(prefix.resolve(".complete"));
    }
}
