package dev.paceproof.load.preset;

import dev.paceproof.evidence.json.Json;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A coding agent's history, which grows a step at a time. */
final class AgentSession {
    private record Tool(
            String name, String parameter, String description, String arguments, String results, int medianLines) {}

    private static final List<Tool> TOOLS = List.of(
            new Tool("read_file", "path", "Gives the text of one file of the repository.", "path", "function", 5),
            new Tool(
                    "search_code",
                    "pattern",
                    "Lists the lines that match a regular expression, with their files.",
                    "identifier",
                    "match",
                    14),
            new Tool(
                    "run_tests",
                    "path",
                    "Runs the tests under a path, and gives their output.",
                    "path",
                    "test-line",
                    16),
            new Tool("read_logs", "service", "Gives a service's latest log lines.", "service", "log-line", 20),
            new Tool("search_notes", "query", "Searches the team's notes and reports.", "identifier", "document", 3));

    private final Phrases phrases;
    private final ArrayNode messages = Json.MAPPER.createArrayNode();

    AgentSession(Phrases phrases) {
        this.phrases = phrases;
        messages.addObject().put("role", "system").put("content", phrases.write("agent-system"));
        messages.addObject().put("role", "user").put("content", phrases.write("agent-task"));
    }

    static ArrayNode tools() {
        ArrayNode tools = Json.MAPPER.createArrayNode();
        for (Tool tool : TOOLS) {
            ObjectNode parameters = tools.addObject()
                    .put("type", "function")
                    .putObject("function")
                    .put("name", tool.name)
                    .put("description", tool.description)
                    .putObject("parameters")
                    .put("type", "object");
            parameters.putObject("properties").putObject(tool.parameter).put("type", "string");
            parameters.putArray("required").add(tool.parameter);
        }
        return tools;
    }

    /** Adds a call and its result, and gives the text that was added. */
    String step() {
        Tool tool = TOOLS.get(phrases.between(0, TOOLS.size() - 1));
        String id = "call_" + messages.size() / 2;
        String thought = phrases.write("agent-thought");
        String result = phrases.several(tool.results, phrases.skewed(tool.medianLines, 60), "\n");
        messages.addObject()
                .put("role", "assistant")
                .put("content", thought)
                .putArray("tool_calls")
                .addObject()
                .put("id", id)
                .put("type", "function")
                .putObject("function")
                .put("name", tool.name)
                .put(
                        "arguments",
                        Json.MAPPER
                                .createObjectNode()
                                .put(tool.parameter, phrases.write(tool.arguments))
                                .toString());
        messages.addObject().put("role", "tool").put("tool_call_id", id).put("content", result);
        return thought + result;
    }

    /** The user steps in. Some ask for a tool by its name, and the others for an answer in words. */
    void interrupt() {
        messages.addObject().put("role", "assistant").put("content", phrases.write("agent-thought"));
        messages.addObject().put("role", "user").put("content", phrases.write("agent-nudge"));
    }

    ArrayNode messages() {
        return messages.deepCopy();
    }
}
