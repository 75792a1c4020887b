package dev.paceproof.evidence.bench;

import dev.paceproof.evidence.requests.Capabilities;
import org.jspecify.annotations.Nullable;

/**
 * What a bench learnt of its server before it measured.
 *
 * @param capabilities null when the server could not be reached
 * @param failure why not
 */
public record Contact(
        @Nullable Capabilities capabilities, @Nullable String failure) {}
