package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.language.Skills;
import dev.paceproof.simulator.language.Vocabulary;
import dev.paceproof.simulator.serving.Settings;

/** Splits a chat answer's text, as it comes, into reasoning, content and a tool call. */
final class AnswerParser {
    /**
     * What one piece of text held.
     *
     * @param toolName not empty in the one piece where a call opens
     */
    record Parts(String reasoning, String content, String toolName, String arguments) {}

    private enum Stage {
        BEFORE_REASONING,
        REASONING,
        MAYBE_A_CALL,
        CONTENT,
        ARGUMENTS
    }

    private final boolean parsesReasoning;
    private final boolean hasTools;
    private Stage stage;
    private String held = "";

    AnswerParser(Settings settings, int[] prompt, boolean hasTools) {
        this.parsesReasoning = settings.deployment().reasoning().parsed();
        this.hasTools = hasTools;
        if (!settings.language().thinks()) {
            stage = Stage.MAYBE_A_CALL;
        } else {
            stage = prompt.length > 0 && prompt[prompt.length - 1] == Vocabulary.THINK
                    ? Stage.REASONING
                    : Stage.BEFORE_REASONING;
        }
    }

    boolean calledTool() {
        return stage == Stage.ARGUMENTS;
    }

    Parts parse(String piece, boolean last) {
        held += piece;
        String thought = takeReasoning();
        String toolName = stage == Stage.MAYBE_A_CALL ? takeToolName(last) : "";
        String content = stage == Stage.CONTENT ? take(held.length()) : "";
        String arguments = stage == Stage.ARGUMENTS ? take(held.length()) : "";
        return parsesReasoning
                ? new Parts(
                        thought.replace(Vocabulary.THINK_TEXT, "").replace(Vocabulary.THINK_END_TEXT, ""),
                        content,
                        toolName,
                        arguments)
                : new Parts("", thought + content, toolName, arguments);
    }

    /** With its marks. Each is one token, so no piece ends inside it. */
    private String takeReasoning() {
        if (stage == Stage.BEFORE_REASONING && !held.isEmpty()) {
            stage = held.startsWith(Vocabulary.THINK_TEXT) ? Stage.REASONING : Stage.MAYBE_A_CALL;
        }
        if (stage != Stage.REASONING) {
            return "";
        }
        int end = held.indexOf(Vocabulary.THINK_END_TEXT);
        if (end < 0) {
            return take(held.length());
        }
        stage = Stage.MAYBE_A_CALL;
        return take(end + Vocabulary.THINK_END_TEXT.length());
    }

    private String takeToolName(boolean last) {
        boolean opens = hasTools && held.startsWith(Skills.TOOL_CALL);
        if (opens && held.contains(" ")) {
            stage = Stage.ARGUMENTS;
            return take(held.indexOf(' ') + 1)
                    .substring(Skills.TOOL_CALL.length())
                    .strip();
        }
        if (last || !(opens || (hasTools && Skills.TOOL_CALL.startsWith(held)))) {
            stage = Stage.CONTENT;
        }
        return "";
    }

    private String take(int length) {
        String taken = held.substring(0, length);
        held = held.substring(length);
        return taken;
    }
}
