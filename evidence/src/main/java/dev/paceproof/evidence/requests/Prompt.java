package dev.paceproof.evidence.requests;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A conversation so far. The completions API is sent the messages' contents, joined by blank lines. */
public record Prompt(List<Message> messages) {
    public record Message(String role, String content) {}

    public static Prompt of(String userText) {
        return new Prompt(List.of(new Message("user", userText)));
    }

    public String text() {
        return messages.size() == 1
                ? messages.getFirst().content()
                : messages.stream().map(Message::content).collect(joining("\n\n"));
    }
}
