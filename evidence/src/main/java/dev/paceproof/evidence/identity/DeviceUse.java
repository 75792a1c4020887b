package dev.paceproof.evidence.identity;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The GPUs of one launch.
 *
 * @param devices by UUID; empty where they could not be told, and the whole host's were watched
 * @param undrainedBytes what they still held when the wait after the stop ran out; null when it did not
 * @param unansweredQueries how often the driver gave no answer, even when asked again
 */
public record DeviceUse(
        List<String> devices, KnownBy knownBy, @Nullable Long undrainedBytes, int unansweredQueries) {
    public enum KnownBy {
        DECLARED,
        OPENED,
        UNKNOWN
    }
}
