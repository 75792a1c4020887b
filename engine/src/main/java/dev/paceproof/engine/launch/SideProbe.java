package dev.paceproof.engine.launch;

import dev.paceproof.engine.download.Hub;
import dev.paceproof.engine.download.ModelCache;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.image.GpuAccess;
import dev.paceproof.engine.image.ImageStore;
import dev.paceproof.engine.image.LinkedFiles;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs a short shell script where a side's engine would run, with its image, mounts, devices and options. */
public record SideProbe(Home home, Map<String, String> environment, Gpus gpus) {
    private static final Duration LIMIT = Duration.ofSeconds(90);

    /** Its arguments are the engine's program, or nothing, and then the places that it must be able to read. */
    private static final String SCRIPT = """
      [ -z "$1" ] || command -v "$1" >/dev/null || echo "fault: the program $1 is not in the image"
      shift
      for place; do
        [ -r "$place" ] || echo "fault: $place cannot be read there"
        [ ! -d "$place" ] || for file in "$place"/*; do
          [ ! -L "$file" ] || [ -r "$file" ] || { echo "fault: the link $file leads nowhere there"; break; }
        done
      done
      for device in /dev/nvidia[0-9]* /dev/kfd /dev/dri/render*; do [ ! -w "$device" ] || echo "device: $device"; done
      echo probed""";

    /** The faults are sentences without their full stops. */
    public record Outcome(String runner, List<String> faults, List<String> devices) {}

    /** For a side in an image or from source. It may fetch an image, and it builds nothing. */
    public Outcome run(Side side, Consumer<String> notes) throws IOException, InterruptedException {
        ModelCache models = new ModelCache(new Hub(environment));
        boolean fetched = side.hosting().hubModel() == null
                || models.missingBytes(side.hosting().hubModel()) == 0;
        List<Image.Mount> weights =
                fetched ? ProcessDescriptions.weightMounts(side, models) : LinkedFiles.withTargets(side.weightMounts());
        try (Scratch scratch = Scratch.create(home)) {
            List<String> command = new ArrayList<>(List.of(
                    "/bin/sh",
                    "-c",
                    SCRIPT,
                    "sh",
                    side.image()
                            .filter(image -> !image.entrypoint())
                            .map(_ -> side.command().getFirst())
                            .orElse("")));
            Stream.concat(weights.stream(), side.image().stream().flatMap(image -> image.mounts().stream()))
                    .forEach(mount -> command.add(mount.target()));
            ProcessBuilder builder = new ProcessBuilder();
            String runner = "the sandbox";
            if (side.source() instanceof SideSource.Container(Image image)) {
                ImageRunner found = new ImageRunners(home, environment, gpus).of(side, notes);
                runner = found.program().getFileName().toString();
                Side shell = side.with(new SideSource.Container(new Image(
                        image.reference(), false, image.runtime(), image.mounts(), image.gpus(), image.shmBytes())));
                found.describe(
                        builder,
                        new ImageRunner.Run(
                                shell, command, Map.of(), weights, List.of(), "paceproof-probe-" + UUID.randomUUID()));
            } else {
                Origin origin = side.origin().orElseThrow();
                builder = Jail.require(home, false)
                        .describe(
                                new Jail.Cell(
                                        new ImageStore(home, environment).base(origin.build(), notes),
                                        origin.build(),
                                        Stream.concat(weights.stream(), Stream.of(scratch.mount("tmp", "/tmp", true)))
                                                .toList(),
                                        "/tmp",
                                        GpuAccess.ofThisHost(side.name(), origin.gpus(), gpus),
                                        origin.shmBytes()),
                                Map.of(),
                                command,
                                List.of());
            }
            Commands.Outcome ran = Commands.run(home, builder, LIMIT, 64 << 10);
            return new Outcome(
                    runner,
                    ran.out().contains("probed")
                            ? lines(ran.out(), "fault: ")
                            : List.of("/bin/sh did not run there: "
                                    + Secrets.maskText(Format.quoted(ran.err().strip()))),
                    lines(ran.out(), "device: "));
        }
    }

    private static List<String> lines(String text, String prefix) {
        return text.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }
}
