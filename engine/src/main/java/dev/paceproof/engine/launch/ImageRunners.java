package dev.paceproof.engine.launch;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.image.Bubblewrap;
import dev.paceproof.engine.image.GpuAccess;
import dev.paceproof.engine.image.ImageStore;
import dev.paceproof.engine.process.Programs;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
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
    private final Map<Image, ImageRunner> found = new HashMap<>();

    ImageRunners(Home home, Map<String, String> environment) {
        this.home = home;
        this.environment = environment;
    }

    /**
     * The listener hears what is fetched, and of a runner that is installed and does not work.
     *
     * @throws InputException if the image cannot be had, or nothing here can run it
     */
    synchronized ImageRunner of(String side, Image image, Consumer<String> notes) throws InterruptedException {
        ImageRunner runner = found.get(image);
        if (runner == null) {
            try {
                runner = find(side, image, notes);
            } catch (IOException e) {
                String why = Secrets.maskText(Format.shortened(String.valueOf(e.getMessage()), 600))
                        .replaceAll("\\.$", "");
                throw new InputException(side + ": the image " + image.reference() + " cannot be had: " + why + ".", e);
            }
            found.put(image, runner);
        }
        return runner;
    }

    private ImageRunner find(String side, Image image, Consumer<String> notes)
            throws IOException, InterruptedException {
        for (Image.Runner kind : List.of(Image.Runner.DOCKER, Image.Runner.PODMAN)) {
            if (image.runtime() == kind || (image.runtime() == Image.Runner.AUTO && !image.inLayout())) {
                Optional<Path> program =
                        Programs.find(Json.word(kind), environment, Path.of("").toAbsolutePath());
                Optional<String> trouble =
                        program.isPresent() ? trouble(program.get(), image) : Optional.of("it is not on the PATH");
                if (trouble.isEmpty()) {
                    return new ImageRunner.Service(program.orElseThrow(), kind);
                }
                String sentence = side + ": " + Json.word(kind) + " cannot run the image: " + trouble.get();
                if (image.runtime() == kind) {
                    throw new InputException(sentence + ". Put that right, or set runtime: auto.");
                }
                program.ifPresent(_ -> notes.accept(sentence + "."));
            }
        }
        Bubblewrap bubblewrap = Bubblewrap.find()
                .orElseThrow(() -> new InputException(side + ": nothing here can run its image. " + Bubblewrap.MEND));
        return new ImageRunner.Sandbox(
                bubblewrap,
                new ImageStore(home, environment).get(image, doing -> notes.accept(side + ": " + doing)),
                GpuAccess.ofThisHost(image.gpus()));
    }

    private Optional<String> trouble(Path program, Image image) throws IOException, InterruptedException {
        Commands.Outcome probe = Commands.run(
                home,
                new ProcessBuilder(
                        program.toString(),
                        "run",
                        "--rm",
                        "--network",
                        "host",
                        "--entrypoint",
                        NO_SUCH_PROGRAM,
                        image.reference()),
                PULL_LIMIT,
                4096);
        if (Objects.equals(probe.exitStatus(), 127) && probe.err().contains(NO_SUCH_PROGRAM)) {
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
