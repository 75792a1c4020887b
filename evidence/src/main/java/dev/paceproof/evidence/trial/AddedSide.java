package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.spec.Side;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A side that a search added while it ran.
 *
 * @param levels of a tuning's factors
 * @param unavailable why it cannot be launched, such as a build that failed; it then has no fingerprint
 */
public record AddedSide(
        Side side,
        Map<String, String> levels,
        @Nullable Fingerprint fingerprint,
        @Nullable Revision commit,
        @Nullable String unavailable) {}
