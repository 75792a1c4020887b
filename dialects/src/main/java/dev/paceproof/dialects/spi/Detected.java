package dev.paceproof.dialects.spi;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a server says of itself.
 *
 * @param simulated whether it is Paceproof's simulator, whose version is not the engine's
 */
public record Detected(@Nullable String version, @Nullable Integer contextTokens, boolean simulated) {
    private static final Pattern RELEASE = Pattern.compile("v?(\\d{1,4})\\.(\\d{1,4})\\.(\\d{1,4})");

    /** True for a version that does not parse: a build from source is more likely new than old. */
    public boolean atLeast(int major, int minor, int patch) {
        Matcher parts = RELEASE.matcher(requireNonNullElse(version, ""));
        if (simulated || !parts.lookingAt()) {
            return true;
        }
        int[] given = IntStream.rangeClosed(1, 3)
                .map(i -> Integer.parseInt(parts.group(i)))
                .toArray();
        return Arrays.stream(given).sum() == 0 || Arrays.compare(given, new int[] {major, minor, patch}) >= 0;
    }
}
