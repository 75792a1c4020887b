package dev.paceproof.load.preset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.json.Json;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The built-in workloads, as the rows of a dataset. One release always writes the same ones. */
public final class Presets {
    private Presets() {}

    /** JSON Lines for {@code chat}, {@code code}, {@code rag} or {@code agent}. */
    public static byte[] rows(String preset) {
        Stream<ObjectNode> rows = switch (preset) {
            case "chat" -> rows(512, Presets::chat);
            case "code" -> rows(256, Presets::code);
            case "rag" -> rows(256, Presets::rag);
            case "agent" -> rows(96, Presets::agent);
            default -> throw new IllegalArgumentException("There is no preset " + preset);
        };
        return rows.map(row -> row + "\n").collect(joining()).getBytes(UTF_8);
    }

    private static Stream<ObjectNode> rows(int count, Function<Phrases, ObjectNode> row) {
        Phrases phrases = new Phrases(1);
        return Stream.generate(() -> row.apply(phrases)).distinct().limit(count);
    }

    private static ObjectNode row(String prompt, int outputTokens) {
        return Json.MAPPER.createObjectNode().put("prompt", prompt).put("output_tokens", outputTokens);
    }

    private static ObjectNode chat(Phrases phrases) {
        String prompt = phrases.between(1, 4) == 1
                ? phrases.write("about-text") + "\n\n" + phrases.several("document", phrases.skewed(2, 8), "\n\n")
                : phrases.write("question") + " " + phrases.write("wish");
        return row(prompt, phrases.skewed(220, 1000));
    }

    private static ObjectNode code(Phrases phrases) {
        return row(
                phrases.write("code-task") + "\n\n```python\n"
                        + phrases.several("function", phrases.skewed(6, 24), "\n\n\n") + "\n```",
                phrases.skewed(260, 1000));
    }

    private static ObjectNode rag(Phrases phrases) {
        int documents = phrases.skewed(22, 56);
        String sources = IntStream.rangeClosed(1, documents)
                .mapToObj(number -> "[" + number + "] " + phrases.write("document"))
                .collect(joining("\n\n"));
        return row(sources + "\n\nQuestion: " + phrases.write("about-sources"), phrases.skewed(140, 600))
                .put("system", phrases.write("rag-system"));
    }

    private static ObjectNode agent(Phrases phrases) {
        AgentSession session = new AgentSession(phrases);
        ObjectNode row = Json.MAPPER.createObjectNode().set("tools", AgentSession.tools());
        ArrayNode turns = row.putArray("turns");
        for (int steps = phrases.between(3, 9); turns.size() < steps; session.step()) {
            turns.addObject()
                    .put("delay_ms", turns.size() == 1 ? 0 : phrases.skewed(300, 3000))
                    .put("output_tokens", phrases.skewed(180, 800))
                    .set("messages", session.messages());
        }
        return row;
    }
}
