package dev.paceproof.engine.image;

import dev.paceproof.evidence.spec.Image;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Somewhere that holds images. Whatever it gives has been checked against its digest. */
interface ImageSource extends AutoCloseable {
    static ImageSource of(String reference, Map<String, String> environment) throws IOException {
        return reference.startsWith(Image.LAYOUT)
                ? new OciLayout(Path.of(Image.placeOf(reference)))
                : new Registry(Image.placeOf(reference), environment);
    }

    @Override
    default void close() throws IOException {}

    /** For an index, the manifest of this machine's platform. */
    Manifest manifest(String digest) throws IOException;

    /** A file with the blob, which may be the scratch file. */
    Path blob(String digest, Path scratch) throws IOException;
}
