package dev.paceproof.load.dataset;

import dev.paceproof.evidence.requests.Prompt;
import org.jspecify.annotations.Nullable;

/** A prompt on each line. */
final class TextLayout implements Layout {
    @Override
    public void skipGap(ByteCursor cursor) {
        cursor.skipBlanksAnd("");
    }

    @Override
    public void skipRow(ByteCursor cursor) {
        cursor.skipToLineEnd();
    }

    @Override
    public @Nullable Row parse(String text) {
        return text.isBlank()
                ? null
                : new Row(Prompt.of(text.strip()).messages(), false, 0, new long[0], null, false, null);
    }
}
