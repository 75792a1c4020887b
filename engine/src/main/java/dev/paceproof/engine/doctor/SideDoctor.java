package dev.paceproof.engine.doctor;

import static java.util.stream.Collectors.joining;

import dev.paceproof.engine.download.Hub;
import dev.paceproof.engine.download.ModelCache;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.GpuClaim;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.identity.Sides;
import dev.paceproof.engine.image.GpuAccess;
import dev.paceproof.engine.image.ImageStore;
import dev.paceproof.engine.launch.SideProbe;
import dev.paceproof.engine.process.Ports;
import dev.paceproof.engine.process.Programs;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.HubModel;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tries what a file's sides need of this host, and starts no engine. */
public record SideDoctor(Home home, Map<String, String> environment, Gpus gpus, boolean mayPull) {
    /** A larger image would take more than seconds. */
    private static final long QUICK_PULL_BYTES = 256L << 20;

    private interface Check {
        String run() throws IOException, InterruptedException;
    }

    /** A check that many sides share, as the variants of an ablation do, is made once. */
    public List<Doctor.Finding> examine(List<Side> sides) throws InterruptedException {
        List<Doctor.Finding> findings = new ArrayList<>();
        Set<List<Object>> made = new HashSet<>();
        for (Side side : sides) {
            Map<String, Check> checks = new LinkedHashMap<>();
            side.url().ifPresent(url -> checks.put("server", () -> server(URI.create(url))));
            if (side.source() instanceof SideSource.Command) {
                checks.put("programs", () -> programs(side));
            }
            if (side.launched()) {
                checks.put("files", () -> files(side));
                checks.put("GPUs", () -> devices(side));
            }
            Optional.ofNullable(side.hosting().hubModel()).ifPresent(model -> checks.put("model", () -> model(model)));
            if (side.image().isPresent() || side.origin().isPresent()) {
                checks.put(side.image().isPresent() ? "image" : "sandbox", () -> inside(side));
            }
            if (made.add(List.of(
                    side.source(),
                    side.hosting(),
                    side.weights(),
                    side.sources(),
                    side.command().stream().limit(1).toList(),
                    side.env().getOrDefault("CUDA_VISIBLE_DEVICES", "")))) {
                for (Map.Entry<String, Check> check : checks.entrySet()) {
                    findings.add(run(side, check.getKey(), check.getValue()));
                }
            }
        }
        return findings;
    }

    private static Doctor.Finding run(Side side, String subject, Check check) throws InterruptedException {
        try {
            return new Doctor.Finding(side.name() + ": " + subject, true, check.run());
        } catch (InputException | IOException e) {
            return new Doctor.Finding(
                    side.name() + ": " + subject,
                    false,
                    Secrets.maskText(String.valueOf(e.getMessage()))
                            .replaceFirst("^" + Pattern.quote(side.name() + ": "), ""));
        }
    }

    private static String server(URI url) throws IOException {
        int port = url.getPort() >= 0 ? url.getPort() : url.getScheme().equals("https") ? 443 : 80;
        if (url.getHost() != null && !Ports.isListening(URI.create("http://" + url.getHost() + ":" + port))) {
            throw new IOException("nothing listens at " + url + ". Start the server.");
        }
        return url.getHost() == null ? "not tried" : "it listens";
    }

    private String programs(Side side) {
        Map<String, String> own = new HashMap<>(environment);
        Sides.applyEnvironment(side, own);
        return Stream.concat(
                        side.commands().stream(),
                        Stream.of(side.hosting().before(), side.hosting().after()))
                .filter(command -> !command.isEmpty())
                .map(command -> Sides.program(side, command, own).toString())
                .distinct()
                .collect(joining(", "));
    }

    private static String files(Side side) throws IOException {
        List<String> paths = Stream.of(
                        side.weights().stream(),
                        side.sources().stream(),
                        side.image().stream()
                                .flatMap(image -> image.mounts().stream())
                                .map(Image.Mount::source),
                        side.origin().stream().flatMap(origin -> origin.build().toolchain().stream()))
                .flatMap(each -> each)
                .toList();
        for (String path : paths) {
            if (!Files.isReadable(Path.of(path))) {
                throw new IOException(path + " is missing or cannot be read. Correct the path, or its permissions.");
            }
        }
        return paths.isEmpty() ? "it names none" : Format.counted(paths.size(), "path") + " can be read";
    }

    private String devices(Side side) throws IOException {
        List<GpuClaim> claims = GpuClaim.of(side, environment, gpus);
        if (side.gpus().isPresent()
                && gpus.inventory().isEmpty()
                && !side.runsElsewhere()
                && GpuAccess.ofThisHost(side.name(), "all", gpus).devices().isEmpty()) {
            throw new IOException(
                    "it asks for GPUs, and no driver lists any. Check that nvidia-smi is on the PATH and answers.");
        }
        return claims.isEmpty()
                ? "none are singled out, so a trial locks the whole host"
                : claims.stream().map(GpuClaim::id).collect(joining(", "));
    }

    private String model(HubModel model) throws IOException {
        ModelCache cache = new ModelCache(new Hub(environment));
        long missing = cache.missingBytes(model);
        Path existing = Stream.iterate(cache.folder(model), Path::getParent)
                .filter(Files::exists)
                .findFirst()
                .orElseThrow();
        if (missing > 0
                && (!Files.isWritable(existing) || Files.getFileStore(existing).getUsableSpace() < missing)) {
            throw new IOException(existing + " cannot take the " + Format.bytes(missing)
                    + " that are still to come. Set HF_HOME to a larger disk that you can write.");
        }
        return model.id() + (missing == 0 ? " is in the cache" : "; the first run downloads " + Format.bytes(missing));
    }

    private String inside(Side side) throws IOException, InterruptedException {
        Optional<String> reference = side.image()
                .map(Image::reference)
                .or(() -> side.origin().map(origin -> origin.build().baseImage()));
        if (reference.isPresent() && !mayPull && !isHere(reference.get())) {
            long bytes = new ImageStore(home, environment).packedBytes(reference.get());
            if (bytes > QUICK_PULL_BYTES) {
                throw new IOException(
                        "the registry has the image, but it was not tried, since that takes a download of "
                                + Format.bytes(bytes) + ". Add --pull.");
            }
        }
        List<String> notes = new ArrayList<>();
        SideProbe.Outcome probe = new SideProbe(home, environment, gpus).run(side, notes::add);
        List<String> faults = new ArrayList<>(probe.faults());
        if (faults.isEmpty() && side.gpus().isPresent() && probe.devices().isEmpty()) {
            faults.add("no GPU can be opened there");
        }
        String passedOver = notes.stream()
                .filter(note -> note.contains("cannot run"))
                .map(" "::concat)
                .collect(joining());
        if (!faults.isEmpty()) {
            throw new IOException("under " + probe.runner() + ", " + String.join("; ", faults) + "." + passedOver);
        }
        return "it runs under " + probe.runner() + " with its mounts"
                + (probe.devices().isEmpty() ? "" : " and " + String.join(", ", probe.devices())) + "." + passedOver;
    }

    private boolean isHere(String reference) throws IOException {
        return new ImageStore(home, environment).has(reference)
                || Stream.of("docker", "podman")
                        .flatMap(name -> Programs.find(name, environment, home.root()).stream())
                        .anyMatch(program -> !SystemText.ofCommand(
                                        program.toString(), "image", "inspect", "--format", "{{.Id}}", reference)
                                .isBlank());
    }
}
