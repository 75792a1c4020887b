package dev.paceproof.evidence.spec;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * How a source tree becomes an image.
 *
 * @param command runs in the tree; empty where there is nothing to build
 * @param baseImage pinned by digest; null for the host's toolchain
 * @param toolchain absolute folders of the host that the build and the engine may read, besides {@code /usr}
 * @param outputs globs of the files that the image keeps
 */
public record Build(
        List<String> command,
        SortedMap<String, String> env,
        @Nullable String baseImage,
        List<String> toolchain,
        List<String> outputs,
        Limits limits) {
    /** Where the tree is, in the build and in the image. */
    public static final String TREE = "/engine";

    /** Holds each of a built side's weights under its own name. */
    public static final String WEIGHTS = "/weights";

    public static final String CACHE = "/cache";

    public record Limits(long timeMs, long memoryBytes, int processes, long diskBytes, int logBytes) {}

    public static String weightPlace(String hostPath) {
        return WEIGHTS + "/" + hostPath.substring(hostPath.lastIndexOf('/') + 1);
    }
}
