package dev.paceproof.judge.result.qualification;

import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.text.Sha256;
import java.util.SortedMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a result is bound to.
 *
 * @param name the file's or folder's name, or the image's reference
 */
public record Artifact(Kind kind, @Nullable String name, String sha256) {
    public enum Kind {
        /** The declared {@code artifact}. */
        FILE,
        IMAGE,
        /** With neither, the hashes of the side's program, weights and sources together. */
        FILES,
        /** A server behind a URL shows nothing of itself, so the hash is that of its address. */
        URL
    }

    /** The files are those of the side's fingerprint. */
    public static Artifact of(Side side, SortedMap<String, String> files) {
        String path = side.artifact();
        Image image = side.image().orElse(null);
        String declared = files.get("artifact " + path);
        if (path != null && declared != null) {
            return new Artifact(Kind.FILE, path.substring(path.lastIndexOf('/') + 1), declared);
        }
        if (image != null) {
            return new Artifact(Kind.IMAGE, image.reference(), image.digest().substring("sha256:".length()));
        }
        return side.source() instanceof SideSource.Url(String address)
                ? new Artifact(Kind.URL, address, Sha256.of(address))
                : new Artifact(Kind.FILES, null, Sha256.of(String.join("\n", new TreeSet<>(files.values()))));
    }
}
