package dev.paceproof.judge.result.qualification;

import dev.paceproof.judge.verdict.CanaryFigures;
import org.jspecify.annotations.Nullable;

/**
 * One step in the life of the shipped build.
 *
 * @param seconds for {@code initial} and {@code reload}, from the start of the process to the end of the answer
 */
public record LifecycleStep(
        Name phase,
        @Nullable Double seconds,
        @Nullable String content,
        @Nullable String finishReason,
        CanaryFigures.@Nullable Usage usage) {
    public enum Name {
        INITIAL,
        WARM,
        UNLOAD,
        RELOAD
    }
}
