package dev.paceproof.engine.launch;

import dev.paceproof.engine.image.Bubblewrap;
import dev.paceproof.engine.image.GpuAccess;
import dev.paceproof.engine.image.UnpackedImage;
import dev.paceproof.engine.process.Ports;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Side;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One way to run an image here. */
sealed interface ImageRunner {
    /** The program that stands between Paceproof and the engine, and is no part of the engine's identity. */
    Path program();

    /**
     * One process in a side's image.
     *
     * @param env the side's own and its compile cache's, with the launch's marker
     * @param mounts beside the image's own
     * @param ports those that it may listen on
     */
    record Run(
            Side side,
            List<String> command,
            Map<String, String> env,
            List<Image.Mount> mounts,
            Collection<Integer> ports,
            String containerName) {}

    /** Sets the builder's command and environment. */
    void describe(ProcessBuilder builder, Run run) throws IOException;

    /** Gives what the container's root has written in a folder back to that folder's owner. */
    default void reclaim(Image image, CompileCache cache) {}

    /** Docker or Podman. */
    record Service(Path program, Image.Runner kind, GpuAccess gpus) implements ImageRunner {
        @Override
        public void describe(ProcessBuilder builder, Run run) {
            Side side = run.side();
            List<String> words = new ArrayList<>(List.of(program.toString(), "run", "--name", run.containerName()));
            words.add("--init");
            words.addAll(options(side, run.mounts(), run.ports()));
            Map<String, String> all = new TreeMap<>(run.env());
            if (!isNvidia()) {
                gpus.env().forEach(all::putIfAbsent);
            }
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
            words.addAll(side.image().orElseThrow().invocation(run.command()));
            builder.command(words);
        }

        /** The side's own options come last, so that they win. */
        List<String> options(Side side, List<Image.Mount> mounts, Collection<Integer> ports) {
            Image image = side.image().orElseThrow();
            List<String> own = side.hosting().runtimeOptions();
            List<String> words = new ArrayList<>(image.runOptions(mounts));
            int network = words.indexOf("--network");
            Optional<String> chosen = Pattern.compile("(?:^| )--net(?:work)?[ =](\\S+)")
                    .matcher(String.join(" ", own))
                    .results()
                    .map(found -> found.group(1))
                    .findFirst();
            if (chosen.isPresent()) {
                words.subList(network, network + 2).clear();
            }
            if (chosen.filter(name -> !name.equals("host")).isPresent()) {
                ports.forEach(port -> words.addAll(List.of("--publish", Ports.LOOPBACK + ":" + port + ":" + port)));
            }
            // Relabelling would rewrite the labels of weights that others use too.
            if (SystemText.ofFile("/sys/fs/selinux/enforce").strip().equals("1")) {
                words.addAll(List.of("--security-opt", "label=disable"));
            }
            words.addAll(gpuOptions(image));
            words.addAll(own);
            return words;
        }

        private boolean isNvidia() {
            return gpus.devices().isEmpty()
                    || gpus.devices().stream()
                            .anyMatch(device -> device.toString().contains("nvidia"));
        }

        private List<String> gpuOptions(Image image) {
            String declared = image.gpus();
            if (!isNvidia()) {
                return gpus.devices().stream()
                        .flatMap(device -> Stream.of("--device", device.toString()))
                        .toList();
            }
            if (declared == null) {
                return List.of();
            }
            // By UUID, since the service numbers all the host's devices, and a scheduler's job only its own.
            String devices = gpus.env().getOrDefault("CUDA_VISIBLE_DEVICES", declared);
            return kind == Image.Runner.DOCKER
                    ? Image.dockerGpuOption(devices)
                    : Stream.of(devices.split(",", -1))
                            .flatMap(gpu -> Stream.of("--device", "nvidia.com/gpu=" + gpu))
                            .toList();
        }

        @Override
        public void reclaim(Image image, CompileCache cache) {
            if (cache.hasOthersFiles()) {
                SystemText.ofCommand(
                        Duration.ofMinutes(2),
                        program.toString(),
                        "run",
                        "--rm",
                        "--network",
                        "none",
                        "--user",
                        "0",
                        "--security-opt",
                        "label=disable",
                        "--volume",
                        cache.folder() + ":/paceproof-cache",
                        "--entrypoint",
                        "/bin/sh",
                        image.reference(),
                        "-c",
                        "chown -hR \"$(stat -c %u:%g \"$0\")\" \"$0\"",
                        "/paceproof-cache");
            }
        }
    }

    record Sandbox(Bubblewrap bubblewrap, UnpackedImage files, GpuAccess gpus) implements ImageRunner {
        @Override
        public Path program() {
            return bubblewrap.program();
        }

        @Override
        public void describe(ProcessBuilder builder, Run run) throws IOException {
            Image image = run.side().image().orElseThrow();
            Map<String, String> environment = builder.environment();
            environment.clear();
            environment.putAll(files.env());
            run.side().unsetEnv().forEach(environment::remove);
            environment.putAll(run.env());
            List<String> words = image.entrypoint() ? files.withEntrypoint(run.command()) : run.command();
            if (words.isEmpty()) {
                throw new InputException(run.side().name() + ": its image has no entrypoint. Give the side a command.");
            }
            builder.command(bubblewrap.command(
                    files,
                    Stream.concat(run.mounts().stream(), image.mounts().stream())
                            .toList(),
                    gpus,
                    image.shmBytes(),
                    environment,
                    words));
        }
    }
}
