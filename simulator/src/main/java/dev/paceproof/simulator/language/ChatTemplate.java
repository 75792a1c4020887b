package dev.paceproof.simulator.language;

/** ChatML with no system message: one user message costs eight tokens beyond its content. */
public final class ChatTemplate {
    /** What follows the last message, to ask for an answer. */
    public static final String ANSWER_OPENING = Vocabulary.START_TEXT + "assistant\n";

    private ChatTemplate() {}

    public static String message(String role, String content) {
        return Vocabulary.START_TEXT + role + "\n" + content + Vocabulary.END_TEXT + "\n";
    }
}
