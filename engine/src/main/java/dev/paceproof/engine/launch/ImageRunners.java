package dev.paceproof.engine.launch;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.image.Bubblewrap;
import dev.paceproof.engine.image.GpuAccess;
import dev.paceproof.engine.image.ImageStore;
import dev.paceproof.engine.image.SandboxTrouble;
import dev.paceproof.engine.process.Programs;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds the runner that works for each image, and fetches the image, so that neither is part of a timed start. */
final class ImageRunners {
    private static final Duration PULL_LIMIT = Duration.ofHours(2);

    /** No image has this. To say so, a runner must have pulled the image and got as far as starting its process. */
    private static final String NO_SUCH_PROGRAM = "/paceproof-probe";

    private final Home home;
    private final Map<String, String> environment;
    private final Gpus gpus;
    private final Map<List<Object>, ImageRunner> found = new HashMap<>();

    ImageRunners(Home home, Map<String, String> environment, Gpus gpus) {
        this.gpus = gpus;
        this.home = home;
        this.environment = environment;
    }

    /**
     * The listener hears what is fetched, and of a runner that is installed and does not work.
     *
     * @throws InputException if the image cannot be had, or nothing here can run it
     */
    synchronized ImageRunner of(Side side, Consumer<String> notes) throws InterruptedException {
        Image image = side.image().orElseThrow();
        List<Object> key = List.of(image, side.hosting().runtimeOptions());
        ImageRunner runner = found.get(key);
        if (runner == null) {
            try {
                runner = find(side, image, notes);
            } catch (IOException e) {
                String why = Secrets.maskText(Format.shortened(String.valueOf(e.getMessage()), 600))
                        .replaceAll("\\.$", "");
                throw new InputException(
                        side.name() + ": the image " + image.reference() + " cannot be had: " + why + ".", e);
            }
            found.put(key, runner);
        }
        return runner;
    }

    private ImageRunner find(Side side, Image image, Consumer<String> notes) throws IOException, InterruptedException {
        GpuAccess access = GpuAccess.ofThisHost(side.name(), image.gpus(), gpus);
        for (Image.Runner kind : List.of(Image.Runner.DOCKER, Image.Runner.PODMAN)) {
            if (image.runtime() == kind || (image.runtime() == Image.Runner.AUTO && !image.inLayout())) {
                Optional<ImageRunner.Service> service = Programs.find(
                                Json.word(kind), environment, Path.of("").toAbsolutePath())
                        .map(program -> new ImageRunner.Service(program, kind, access));
                Optional<String> trouble =
                        service.isPresent() ? trouble(service.get(), side) : Optional.of("it is not on the PATH");
                if (trouble.isEmpty()) {
                    return service.orElseThrow();
                }
                String sentence = side.name() + ": " + Json.word(kind) + " cannot run the image: " + trouble.get() + "."
                        + advice(trouble.get());
                if (image.runtime() == kind) {
                    throw new InputException(sentence + " Fix that, or set runtime: auto.");
                }
                service.ifPresent(_ -> notes.accept(sentence));
            }
        }
        if (!side.hosting().runtimeOptions().isEmpty()) {
            throw new InputException(
                    side.name()
                            + ": runtime_options are for Docker or Podman, and neither runs this image here. Fix one of them, or remove the options.");
        }
        Bubblewrap bubblewrap = Bubblewrap.find()
                .orElseThrow(() -> new InputException(
                        side.name() + ": nothing here can run its image. " + SandboxTrouble.explain()));
        return new ImageRunner.Sandbox(
                bubblewrap,
                new ImageStore(home, environment).get(image, doing -> notes.accept(side.name() + ": " + doing)),
                access);
    }

    private static String advice(String trouble) {
        if (trouble.matches("(?s).*(could not select device driver|CDI|nvidia-container).*")) {
            return " Install the NVIDIA Container Toolkit. Then run `nvidia-ctk runtime configure` for Docker, or `nvidia-ctk cdi generate` for Podman.";
        }
        if (trouble.matches("(?s).*(catatonit|init binary).*")) {
            return " Install catatonit.";
        }
        return trouble.matches("(?si).*permission denied.*(socket|\\.sock).*")
                ? " Join the group docker, or use rootless Docker or Podman."
                : "";
    }

    /** With the side's own devices, mounts and options, so that what they lack shows before the first launch. */
    private Optional<String> trouble(ImageRunner.Service service, Side side) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(List.of(service.program().toString(), "run", "--init"));
        words.addAll(service.options(side, List.of(), List.of()));
        words.addAll(List.of(
                "--entrypoint", NO_SUCH_PROGRAM, side.image().orElseThrow().reference()));
        Commands.Outcome probe = Commands.run(home, new ProcessBuilder(words), PULL_LIMIT, 4096);
        if ((Objects.equals(probe.exitStatus(), 127) && probe.err().contains(NO_SUCH_PROGRAM))
                || probe.err().contains("failed to exec pid1")) {
            return Optional.empty();
        }
        return Optional.of(Secrets.maskText(probe.err()
                        .lines()
                        .filter(line -> !line.isBlank() && !line.contains("--help"))
                        .reduce((_, last) -> last)
                        .orElse("it gave no reason"))
                .replaceAll("\\.$", ""));
    }
}
