package dev.paceproof.engine.image;

import java.io.IOException;
import java.nio.file.Path;

/** Somewhere that holds images. Whatever it gives has been checked against its digest. */
interface ImageSource {
    /** For an index, the manifest of this machine's platform. */
    Manifest manifest(String digest) throws IOException;

    /** A file with the blob, which may be the scratch file. */
    Path blob(String digest, Path scratch) throws IOException;
}
