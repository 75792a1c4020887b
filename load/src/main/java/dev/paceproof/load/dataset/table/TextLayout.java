package dev.paceproof.load.dataset.table;

import dev.paceproof.evidence.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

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
    public JsonNode parse(String text) {
        return text.isBlank() ? MissingNode.getInstance() : Json.MAPPER.stringNode(text.strip());
    }

    @Override
    public String name() {
        return "plain text";
    }
}
