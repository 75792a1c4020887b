package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Image;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a side's {@code image}, and the keys that go with one. */
final class ImageReader {

    private static final Pattern PINNED = Pattern.compile("(?s)(.+)@(sha256:[0-9a-f]{64})");
    private static final Pattern REPOSITORY =
            Pattern.compile("([A-Za-z0-9][A-Za-z0-9.-]*(:\\d{1,5})?/)?[a-z0-9][a-z0-9._/-]*(:\\w[\\w.-]*)?");
    private static final Pattern MOUNT = Pattern.compile("([^:]+)(?::(/[^:]*))?(?::(ro|rw))?");

    private static final Pattern DEVICE = Pattern.compile("\\d{1,3}(:\\d{1,2})?|(GPU|MIG)-[0-9a-f-]{4,36}");

    private ImageReader() {}

    static Image read(
            Value image, boolean entrypoint, Function<Key<?>, Optional<Value>> nearest, List<Value> mountLists) {
        String reference = SideKeys.IMAGE.read(image);
        Optional<Value> named = nearest.apply(SideKeys.RUNTIME);
        Image.Runner runner = SideKeys.RUNTIME.readOrDefault(named);
        if (reference.startsWith(Image.LAYOUT) && (runner == Image.Runner.DOCKER || runner == Image.Runner.PODMAN)) {
            throw named.orElseThrow()
                    .error("cannot run an image from a folder. Push it to a registry, or use bubblewrap.");
        }
        List<Value> mounts = mountLists.stream()
                .flatMap(list -> SideKeys.MOUNTS.read(list).stream())
                .toList();
        if (mounts.size() > SideKeys.MOST_MOUNTS) {
            throw mounts.getLast()
                    .error("lists more than " + SideKeys.MOST_MOUNTS + " mounts. Mount a folder that holds them.");
        }
        return new Image(
                reference,
                entrypoint,
                runner,
                mounts.stream().map(ImageReader::mount).toList(),
                declaredGpus(nearest).orElse(null),
                shmBytes(nearest));
    }

    static Optional<String> declaredGpus(Function<Key<?>, Optional<Value>> nearest) {
        return nearest.apply(SideKeys.GPUS).flatMap(SideKeys.GPUS::read);
    }

    static long shmBytes(Function<Key<?>, Optional<Value>> nearest) {
        return nearest.apply(SideKeys.SHM_SIZE)
                .map(SideKeys.SHM_SIZE::read)
                .orElse(declaredGpus(nearest).isPresent() ? Image.SHM_BYTES_WITH_GPUS : Image.USUAL_SHM_BYTES);
    }

    static String reference(Value image) {
        Matcher pinned = PINNED.matcher(image.text().strip().replaceFirst("^docker://", ""));
        if (!pinned.matches()) {
            throw image.error("must be pinned by digest, as NAME@sha256:… or oci:FOLDER@sha256:…, since a tag can move."
                    + " `docker images --digests` and `skopeo inspect` show the digest.");
        }
        String place = pinned.group(1);
        if (place.startsWith(Image.LAYOUT)) {
            return Image.LAYOUT
                    + image.withText(place.substring(Image.LAYOUT.length())).path() + "@" + pinned.group(2);
        }
        if (place.length() > 255 || !REPOSITORY.matcher(place).matches()) {
            throw image.error("is not an image's name. Write it as HOST/REPOSITORY@sha256:…, in lower case.");
        }
        return pinned.group();
    }

    private static Image.Mount mount(Value value) {
        Matcher parts = MOUNT.matcher(value.text().strip());
        if (!parts.matches()) {
            throw value.error("must be SOURCE:/TARGET, with :rw after it if the engine writes there.");
        }
        Path source = value.withText(parts.group(1)).path();
        Path target =
                parts.group(2) == null ? source : value.withText(parts.group(2)).path();
        if (target.getParent() == null) {
            throw value.error("cannot replace the image's root. Name a folder in it.");
        }
        return new Image.Mount(source.toString(), target.toString(), "rw".equals(parts.group(3)));
    }

    static Optional<String> gpus(Value value) {
        List<String> named = value.commaSeparated().stream()
                .map(each -> each.text()
                        .strip()
                        .toLowerCase(Locale.ROOT)
                        .replaceFirst("^gpu-", "GPU-")
                        .replaceFirst("^mig-", "MIG-"))
                .distinct()
                .toList();
        String list = String.join(",", named);
        if (!list.matches("all|none")
                && (named.isEmpty() || named.size() > 64 || !named.stream().allMatch(DEVICE.asMatchPredicate()))) {
            throw value.error(
                    "must be all, none, or devices as `nvidia-smi -L` shows them: [0, 1], GPU-5f2c…, MIG-fb42…, or \"0:1\" for GPU 0's second MIG instance.");
        }
        return Optional.of(list).filter(devices -> !devices.equals("none"));
    }
}
