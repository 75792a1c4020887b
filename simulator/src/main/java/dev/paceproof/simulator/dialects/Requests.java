package dev.paceproof.simulator.dialects;

import static java.util.stream.Collectors.joining;

import dev.paceproof.simulator.http.Fields;
import dev.paceproof.simulator.language.ChatTemplate;
import dev.paceproof.simulator.language.Skills;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Job;
import dev.paceproof.simulator.serving.Refusal;
import java.util.ArrayList;
import java.util.List;

/** Reads the parts of a request that all engines share. */
final class Requests {
    private static final int DEFAULT_MAX_TOKENS = 1_024;

    private Requests() {}

    /** A prompt given as text or as token ids. */
    static int[] prompt(Engine engine, Fields body, String name) {
        if (!body.has(name)) {
            throw Refusal.badRequest("'" + name + "' is required");
        }
        return body.isText(name) ? engine.tokenizer().encode(body.text(name)) : body.tokens(name);
    }

    /** The request's messages in the chat template. */
    static String conversation(Fields body) {
        List<Fields> messages = body.objects("messages");
        if (messages.isEmpty()) {
            throw Refusal.badRequest("'messages' must not be empty");
        }
        var text = new StringBuilder();
        if (body.has("tools")) {
            text.append(ChatTemplate.message(
                    "system",
                    body.objects("tools").stream()
                            .map(tool -> tool.object("function").text("name", ""))
                            .collect(joining(" ", Skills.TOOLS, ""))));
        }
        Fields format = body.object("response_format").object("json_schema");
        if (format.has("schema")) {
            text.append(ChatTemplate.message("system", Skills.FORCED + SchemaExample.of(format.object("schema"))));
        }
        for (Fields message : messages) {
            text.append(ChatTemplate.message(message.text("role"), content(message)));
        }
        if (body.flag("add_generation_prompt", true)) {
            text.append(ChatTemplate.ANSWER_OPENING);
        }
        return text.toString();
    }

    /** The limit for a request that names none. */
    static int defaultMaxTokens(Engine engine, int[] prompt) {
        return Math.clamp((long) engine.settings().contextTokens() - prompt.length, 1, DEFAULT_MAX_TOKENS);
    }

    static int minTokens(Fields body, String name) {
        return body.flag("ignore_eos", false) ? Job.IGNORE_END : body.integer(name, 0, 0);
    }

    static List<String> stops(Fields body) {
        var stops = new ArrayList<>(body.texts("stop"));
        stops.removeAll(List.of(""));
        return stops;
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
