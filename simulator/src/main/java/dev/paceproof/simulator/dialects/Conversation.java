package dev.paceproof.simulator.dialects;

import static java.util.stream.Collectors.joining;

import dev.paceproof.simulator.http.Fields;
import dev.paceproof.simulator.language.ChatTemplate;
import dev.paceproof.simulator.language.Skills;
import dev.paceproof.simulator.language.Vocabulary;
import dev.paceproof.simulator.serving.Deployment;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Refusal;
import dev.paceproof.simulator.serving.Settings;
import java.util.ArrayList;
import java.util.List;

/** Renders a request's messages, and the options that a template reads, in the chat template. */
final class Conversation {
    private Conversation() {}

    static String render(Engine engine, Fields body) {
        List<Fields> messages = body.objects("messages");
        if (messages.isEmpty()) {
            throw Refusal.badRequest("'messages' must not be empty");
        }
        Settings settings = engine.settings();
        var text = new StringBuilder();
        for (String instruction : settings.language().realistic() ? instructions(body) : plainInstructions(body)) {
            text.append(ChatTemplate.message("system", instruction));
        }
        for (Fields message : messages) {
            text.append(ChatTemplate.message(message.text("role"), content(message)));
        }
        if (body.flag("add_generation_prompt", true)) {
            text.append(ChatTemplate.ANSWER_OPENING).append(marks(settings, body));
        }
        return text.toString();
    }

    static boolean asksForJson(Fields body) {
        Fields format = body.object("response_format");
        return format.object("json_schema").has("schema")
                || format.text("type", "").equals("json_object");
    }

    private static List<String> plainInstructions(Fields body) {
        var instructions = new ArrayList<String>();
        if (body.has("tools")) {
            instructions.add(toolNames(body));
        }
        Fields format = body.object("response_format").object("json_schema");
        if (format.has("schema")) {
            instructions.add(Skills.FORCED + SchemaExample.SIMPLEST.of(format.object("schema")));
        }
        return instructions;
    }

    private static List<String> instructions(Fields body) {
        var instructions = new ArrayList<String>();
        if (!effort(body).isEmpty()) {
            instructions.add("Reasoning: " + effort(body));
        }
        if (body.has("tools")) {
            instructions.addAll(toolInstructions(body));
        }
        if (asksForJson(body)) {
            Fields format = body.object("response_format").object("json_schema");
            instructions.add(Skills.FORCED
                    + (format.has("schema")
                            ? SchemaExample.WITH_BLANKS.of(format.object("schema"))
                            : SchemaExample.anyObject()));
        }
        return instructions;
    }

    private static List<String> toolInstructions(Fields body) {
        boolean named = body.has("tool_choice") && !body.isText("tool_choice");
        String choice = named ? "required" : body.text("tool_choice", "auto");
        List<Fields> tools = body.objects("tools");
        if (choice.equals("none") || tools.isEmpty()) {
            return List.of();
        }
        var instructions = new ArrayList<>(List.of(toolNames(body)));
        for (Fields tool : tools) {
            instructions.add(Skills.SIGNATURE + name(tool) + " "
                    + SchemaExample.WITH_BLANKS.of(tool.object("function").object("parameters")));
        }
        if (choice.equals("required")) {
            instructions.add(Skills.MUST_CALL + name(named ? body.object("tool_choice") : tools.getFirst()));
        }
        return instructions;
    }

    private static String toolNames(Fields body) {
        return body.objects("tools").stream().map(Conversation::name).collect(joining(" ", Skills.TOOLS, ""));
    }

    private static String name(Fields tool) {
        return tool.object("function").text("name", "");
    }

    private static String effort(Fields body) {
        return body.text("reasoning_effort", body.object("chat_template_kwargs").text("reasoning_effort", ""));
    }

    /** As in Qwen3's template, thinking is switched off by a pair of marks with nothing between them. */
    private static String marks(Settings settings, Fields body) {
        if (!settings.language().thinks()) {
            return "";
        }
        Deployment.Reasoning reasoning = settings.deployment().reasoning();
        boolean wanted = body.object("chat_template_kwargs")
                .flag("enable_thinking", !effort(body).equals("none"));
        if (!wanted && reasoning.switchable()) {
            return Vocabulary.THINK_TEXT + Vocabulary.THINK_END_TEXT;
        }
        return reasoning.openedByTemplate() ? Vocabulary.THINK_TEXT : "";
    }

    private static String content(Fields message) {
        if (!message.has("content") || message.isText("content")) {
            return message.text("content", "");
        }
        var text = new StringBuilder();
        for (Fields part : message.objects("content")) {
            text.append(part.text("text"));
        }
        return text.toString();
    }
}
