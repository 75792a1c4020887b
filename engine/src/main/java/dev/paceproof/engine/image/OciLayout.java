package dev.paceproof.engine.image;

import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder in the OCI image layout. */
record OciLayout(Path root) implements ImageSource {
    @Override
    public Manifest manifest(String digest) throws IOException {
        return Manifest.find(digest, each -> Manifest.json(checked(each)));
    }

    @Override
    public Path blob(String digest, Path scratch) throws IOException {
        return checked(digest);
    }

    Path checked(String digest) throws IOException {
        Path file = root.resolve("blobs/sha256/" + Manifest.hex(digest));
        if (!Files.isRegularFile(file)) {
            throw new IOException(root + " has no blob " + digest + ". Its index.json lists the images that it has");
        }
        if (!Sha256.of(file).equals(Manifest.hex(digest))) {
            throw new IOException("the blob " + digest + " does not have that digest. Copy the image again");
        }
        return file;
    }
}
