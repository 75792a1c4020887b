package dev.paceproof.cli.client;

import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.report.page.Part;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Prints what a server answered, under the keys that every result has. */
public record Results(Context context, boolean json, String kind) {
    public void show(Object value, List<Part> parts) {
        ObjectNode result = Json.MAPPER
                .createObjectNode()
                .put("format", RunHeader.FORMAT)
                .put("kind", kind)
                .put("run_dir", context.home().root().toString());
        context.out()
                .print(
                        json
                                ? Json.pretty(result.setAll(
                                        Json.MAPPER.valueToTree(value).asObject()))
                                : context.terminal().render(parts));
    }

    public void say(Object value, String sentence) {
        show(value, List.of(new Part.Paragraph(sentence)));
    }
}
