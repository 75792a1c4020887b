package dev.paceproof.evidence.spec;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An OCI image that a side runs in.
 *
 * @param reference {@code host/repository@sha256:…}, or {@code oci:FOLDER@sha256:…} with an absolute folder
 * @param entrypoint whether the side's command holds only arguments for the image's own entrypoint
 * @param gpus {@code all}, or devices with commas; null for none
 */
public record Image(
        String reference,
        boolean entrypoint,
        Runner runtime,
        List<Mount> mounts,
        @Nullable String gpus,
        long shmBytes) {
    public static final String LAYOUT = "oci:";
    public static final long USUAL_SHM_BYTES = 1L << 30;

    /** vLLM maps about 2 GiB across eight GPUs. The size is only a cap, and costs nothing until it is used. */
    public static final long SHM_BYTES_WITH_GPUS = 16L << 30;

    public enum Runner {
        /** The first of the others that works here. */
        AUTO,
        DOCKER,
        PODMAN,
        BUBBLEWRAP
    }

    /** Both paths are absolute. */
    public record Mount(String source, String target, boolean writable) {}

    /** Such as {@code sha256:4f1c…}. */
    public String digest() {
        return digestOf(reference);
    }

    public static String digestOf(String reference) {
        return reference.substring(reference.lastIndexOf('@') + 1);
    }

    /** The repository, or the layout's folder. */
    public String place() {
        return placeOf(reference);
    }

    public static String placeOf(String reference) {
        return reference.substring(reference.startsWith(LAYOUT) ? LAYOUT.length() : 0, reference.lastIndexOf('@'));
    }

    public boolean inLayout() {
        return reference.startsWith(LAYOUT);
    }

    private static String volume(Mount mount) {
        return mount.source() + ":" + mount.target() + (mount.writable() ? "" : ":ro");
    }

    /** The options of {@code docker run} and {@code podman run} that these mounts and this image's own need. */
    public List<String> runOptions(List<Mount> more) {
        List<String> words =
                new ArrayList<>(List.of("--rm", "--network", "host", "--shm-size", Long.toString(shmBytes)));
        Stream.concat(more.stream(), mounts.stream())
                .forEach(mount -> words.addAll(List.of("--volume", volume(mount))));
        return words;
    }

    /** What follows those options: the image, and the command in it. */
    public List<String> invocation(List<String> command) {
        return entrypoint
                ? Stream.concat(Stream.of(reference), command.stream()).toList()
                : Stream.concat(
                                Stream.of("--entrypoint", command.getFirst(), reference),
                                command.stream().skip(1))
                        .toList();
    }

    /** Docker reads a list of devices as CSV, and so needs it in quotes. */
    public static List<String> dockerGpuOption(@Nullable String gpus) {
        return gpus == null ? List.of() : List.of("--gpus", gpus.equals("all") ? gpus : "\"device=" + gpus + "\"");
    }
}
