package dev.paceproof.engine.launch;

import dev.paceproof.engine.image.Bubblewrap;
import dev.paceproof.engine.image.GpuAccess;
import dev.paceproof.engine.image.UnpackedImage;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Side;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One way to run an image here. */
sealed interface ImageRunner {
    /** The program that stands between Paceproof and the engine, and is no part of the engine's identity. */
    Path program();

    /**
     * Sets the builder's command and environment.
     *
     * @param env the side's own and its compile cache's, with the launch's marker
     */
    void describe(
            ProcessBuilder builder,
            Side side,
            List<String> command,
            Map<String, String> env,
            List<Image.Mount> mounts,
            String containerName)
            throws IOException;

    /** Docker or Podman. */
    record Service(Path program, Image.Runner kind) implements ImageRunner {
        @Override
        public void describe(
                ProcessBuilder builder,
                Side side,
                List<String> command,
                Map<String, String> env,
                List<Image.Mount> mounts,
                String containerName) {
            Image image = side.image().orElseThrow();
            List<String> words = new ArrayList<>(List.of(program.toString(), "run", "--name", containerName, "--init"));
            words.addAll(image.runOptions(mounts));
            Map<String, String> all = new TreeMap<>(env);
            words.addAll(gpuOptions(image, all));
            all.forEach((name, value) -> {
                // A command line is open to every user, so a secret goes by the client's environment.
                boolean secret = !Secrets.maskEnvironment(Map.of(name, value)).containsValue(value);
                words.addAll(List.of("--env", secret ? name : name + "=" + value));
                if (secret) {
                    builder.environment().put(name, value);
                }
            });
            side.unsetEnv().forEach(name -> {
                builder.environment().remove(name);
                words.addAll(List.of(kind == Image.Runner.PODMAN ? "--unsetenv" : "--env", name));
            });
            words.addAll(image.invocation(command));
            builder.command(words);
        }

        private List<String> gpuOptions(Image image, Map<String, String> env) {
            String gpus = image.gpus();
            GpuAccess access = GpuAccess.ofThisHost(gpus);
            if (!access.devices().isEmpty()
                    && access.devices().stream()
                            .noneMatch(device -> device.toString().contains("nvidia"))) {
                access.env().forEach(env::putIfAbsent);
                return access.devices().stream()
                        .flatMap(device -> Stream.of("--device", device.toString()))
                        .toList();
            }
            return gpus == null || kind == Image.Runner.DOCKER
                    ? image.dockerGpuOption()
                    : Stream.of(gpus.split(",", -1))
                            .flatMap(gpu -> Stream.of("--device", "nvidia.com/gpu=" + gpu))
                            .toList();
        }
    }

    record Sandbox(Bubblewrap bubblewrap, UnpackedImage files, GpuAccess gpus) implements ImageRunner {
        @Override
        public Path program() {
            return bubblewrap.program();
        }

        @Override
        public void describe(
                ProcessBuilder builder,
                Side side,
                List<String> command,
                Map<String, String> env,
                List<Image.Mount> mounts,
                String containerName)
                throws IOException {
            Image image = side.image().orElseThrow();
            Map<String, String> environment = builder.environment();
            environment.clear();
            environment.putAll(files.env());
            side.unsetEnv().forEach(environment::remove);
            environment.putAll(env);
            List<String> words = image.entrypoint() ? files.withEntrypoint(command) : command;
            if (words.isEmpty()) {
                throw new InputException(side.name() + ": its image has no entrypoint. Give the side a command.");
            }
            builder.command(bubblewrap.command(
                    files,
                    Stream.concat(mounts.stream(), image.mounts().stream()).toList(),
                    gpus,
                    image.shmBytes(),
                    environment,
                    words));
        }
    }
}
