package dev.paceproof.engine.image;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Unpacked images in the state folder, each under its digest. One appears there whole or not at all. */
public final class ImageStore {
    private static final long LIMIT_BYTES = 256L << 30;
    private static final String FILES = "rootfs";
    private static final String CONFIGURATION = "config.json";

    private final Home home;
    private final Map<String, String> environment;

    public ImageStore(Home home, Map<String, String> environment) {
        this.home = home;
        this.environment = environment;
    }

    /** Fetches and unpacks the image, unless that has been done. A failure's message completes "the image cannot be had:". */
    public UnpackedImage get(Image image, Consumer<String> doing) throws IOException {
        return get(image.reference(), doing);
    }

    /** How much there is to download, going by the registry's manifest. Nothing but that is fetched. */
    public long packedBytes(String reference) throws IOException {
        try (ImageSource source = ImageSource.of(reference, environment)) {
            return source.manifest(Image.digestOf(reference))
                    .document()
                    .path("layers")
                    .valueStream()
                    .mapToLong(layer -> layer.path("size").asLong(0))
                    .sum();
        }
    }

    public boolean has(String reference) throws IOException {
        return Files.isDirectory(home.images().resolve(Manifest.hex(Image.digestOf(reference))));
    }

    /** Null where the build uses the host's toolchain. */
    public @Nullable UnpackedImage base(Build build, Consumer<String> doing) throws IOException {
        return build.baseImage() == null ? null : get(build.baseImage(), doing);
    }

    /** A built image's own files. They are its top layer; the rest is its base, which is unpacked once for all. */
    public Path tree(String reference, Consumer<String> doing) throws IOException {
        return unpacked(reference, true, doing).resolve(FILES + Build.TREE);
    }

    private UnpackedImage get(String reference, Consumer<String> doing) throws IOException {
        Path folder = unpacked(reference, false, doing);
        return UnpackedImage.of(folder.resolve(FILES), Manifest.json(folder.resolve(CONFIGURATION)));
    }

    private Path unpacked(String reference, boolean topOnly, Consumer<String> doing) throws IOException {
        Path folder = home.images().resolve(Manifest.hex(Image.digestOf(reference)) + (topOnly ? "-top" : ""));
        if (!Files.isDirectory(folder)) {
            try (ImageSource source = ImageSource.of(reference, environment)) {
                unpack(source, Image.digestOf(reference), topOnly, folder, doing);
            }
        }
        return folder;
    }

    private void unpack(ImageSource source, String digest, boolean topOnly, Path folder, Consumer<String> doing)
            throws IOException {
        Manifest manifest = source.manifest(digest);
        Path draft = Files.createTempDirectory(Files.createDirectories(home.images()), ".draft");
        try {
            Path scratch = draft.resolve("blob");
            Files.copy(source.blob(manifest.config(), scratch), draft.resolve(CONFIGURATION));
            Layers layers = new Layers(Files.createDirectory(draft.resolve(FILES)), LIMIT_BYTES);
            for (int i = topOnly ? manifest.layers().size() - 1 : 0;
                    i < manifest.layers().size();
                    i++) {
                doing.accept("unpacking layer " + (i + 1) + " of "
                        + manifest.layers().size());
                layers.apply(source.blob(manifest.layers().get(i), scratch));
            }
            Files.deleteIfExists(scratch);
            Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            // Another Paceproof may have finished the same image first.
            if (!Files.isDirectory(folder)) {
                throw e;
            }
        } finally {
            StateFiles.deleteTree(draft);
        }
    }
}
