package dev.paceproof.spec.read;

import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Map;

/** The keys of {@code source} and {@code build}. The order of the latter is that of a campaign's bundle, so a new one goes last. */
final class SourceKeys {
    static final Type<String> REVISION = new Type.Text().readBy(OriginReader::revision);
    static final Type<String> PINNED_IMAGE = new Type.Formatted(
                    "NAME@sha256:… or oci:FOLDER@sha256:…", "@sha256:[0-9a-f]{64}$")
            .readBy(ImageReader::reference);
    static final Type<List<String>> GLOBS = Type.ListOf.items(new Type.Text()).readBy(Globs::read);
    static final Type<List<String>> SCRIPT = new Type.Words().readBy(OriginReader::script);
    static final int MOST_LOG_MIB = 64;

    static final KeyGroup TOP = KeyGroup.top();

    static final KeyGroup SOURCE = TOP.section("source", "Sides are built from this, and run confined.");
    static final Key<String> REPO = SOURCE.add(
            Key.of("repo", new Type.Text().readBy(OriginReader::repository), "A git repository: a folder or a URL."));
    static final Key<String> COMMIT =
            SOURCE.add(Key.of("commit", REVISION, "A hash, branch or tag.").byDefault("HEAD"));

    static final KeyGroup BUILD = TOP.section("build", "How a source tree becomes an image.");
    static final Key<List<String>> COMMAND =
            BUILD.add(Key.of("command", SCRIPT, "Runs in the tree. A line is a script for sh -e.")
                    .details("It has no network, so dependencies must be in the tree, the image or the toolchain."));
    static final Key<Map<String, Value>> ENV = BUILD.add(Key.of(
            "env",
            new Type.MapOf(new Type.Text()),
            "The build's whole environment, besides PATH, HOME, the locale and the compiler cache's."));
    static final Key<String> IMAGE =
            BUILD.add(Key.of("image", PINNED_IMAGE, "A base image, pinned by digest, for the build and the engine.")
                    .computedDefault("the host's /usr"));
    static final Key<List<String>> TOOLCHAIN = BUILD.add(Key.of(
            "toolchain",
            Type.ListOf.items(new Type.FilePath().readBy(OriginReader::folder)),
            "More host folders to see, read-only, such as /opt/cuda."));
    static final Key<List<String>> OUTPUTS =
            BUILD.add(Key.of("outputs", GLOBS, "Globs of the files that go into the image.")
                    .byDefault("**"));

    static final KeyGroup LIMITS = BUILD.section("limits", "What a build may use.");
    static final Key<Long> TIME = LIMITS.add(
            Key.of("time", new Type.Span(), "How long a build may take.").byDefault("2h"));
    static final Key<Long> MEMORY = LIMITS.add(
            Key.of("memory", new Type.Size(), "The memory that it may use.").byDefault("32GiB"));
    static final Key<Integer> PROCESSES =
            LIMITS.add(Key.of("processes", new Type.WholeNumber(8, 100_000), "The processes that it may have at once.")
                    .byDefault(1024));
    static final Key<Long> DISK = LIMITS.add(
            Key.of("disk", new Type.Size(), "The disk space that it may use.").byDefault("32GiB"));
    static final Key<Integer> LOG = LIMITS.add(Key.of(
                    "log",
                    new Type.Size().readBy(value -> value.bytesUpTo(MOST_LOG_MIB)),
                    "How much of its log's end is kept.")
            .details("At most " + MOST_LOG_MIB + "MiB.")
            .byDefault("4MiB"));

    private SourceKeys() {}
}
