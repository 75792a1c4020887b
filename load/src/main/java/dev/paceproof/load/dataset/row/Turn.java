package dev.paceproof.load.dataset.row;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RowFields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request of a row.
 *
 * @param continues whether its input follows the earlier turns and their answers, and is not a whole prompt
 * @param thinkMs the pause after the answer before it
 * @param recordedAnswer what a later turn's history holds for its answer, where both sides must get the same
 */
public record Turn(
        Input input,
        boolean continues,
        RowFields fields,
        @Nullable Integer outputTokens,
        @Nullable Double thinkMs,
        @Nullable Time time,
        @Nullable String recordedAnswer) {

    public sealed interface Input {}

    public record Text(List<Prompt.Message> messages) implements Input {}

    /** Text must be made for it. Equal block ids stand for equal text. */
    public record Length(int tokens, long[] blockIds) implements Input {}

    /**
     * When a request was sent.
     *
     * @param startMs NaN for a time that cannot be read, which is an error only in a replay
     * @param unitless whether it is a number under a key that names no unit
     * @param endMs when its answer ended, where that was recorded
     */
    public record Time(
            double startMs, boolean unitless, @Nullable Double endMs) {}

    Turn asking(Input other, boolean follows, @Nullable Integer tokens, @Nullable String answer) {
        return new Turn(other, follows, fields, tokens, thinkMs, time, answer);
    }

    Turn after(@Nullable Double pauseMs, @Nullable Time at) {
        return new Turn(input, continues, fields, outputTokens, pauseMs, at, recordedAnswer);
    }
}
