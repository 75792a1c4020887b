package dev.paceproof.evidence.requests;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells a model's answer from the reasoning before it, whether the server put that in a field or left its marks in the text. */
public final class ReasoningMarks {
    public record Marks(String opening, String closing) {}

    public static final List<Marks> KNOWN = List.of(
            new Marks("<think>", "</think>"),
            new Marks("<thinking>", "</thinking>"),
            new Marks("<reasoning>", "</reasoning>"),
            new Marks("<thought>", "</thought>"),
            new Marks("<seed:think>", "</seed:think>"),
            new Marks("[THINK]", "[/THINK]"),
            new Marks("◁think▷", "◁/think▷"),
            new Marks("<|START_THINKING|>", "<|END_THINKING|>"),
            new Marks("<|channel>thought", "<channel|>"),
            new Marks("<|channel|>analysis", "<|channel|>final<|message|>"));

    private ReasoningMarks() {}

    /** The visible answer without its reasoning, and without the blank lines that follow that. It is empty if the reasoning never closed. */
    public static String answer(RequestRecord request) {
        return request.reasoning().isEmpty()
                ? answer(request.text())
                : request.text().stripLeading();
    }

    /** A closing mark counts without its opening one, since a chat template may have written that. */
    public static String answer(String text) {
        Optional<Marks> opened = opened(text);
        return opened.map(Stream::of)
                .orElseGet(KNOWN::stream)
                .filter(marks -> text.contains(marks.closing()))
                .min(Comparator.comparingInt(marks -> text.indexOf(marks.closing())))
                .map(marks -> text.substring(
                                text.indexOf(marks.closing()) + marks.closing().length())
                        .stripLeading())
                .orElse(opened.isPresent() ? "" : text);
    }

    public static boolean opens(String text) {
        return opened(text).isPresent();
    }

    public static boolean closes(String text) {
        return KNOWN.stream().anyMatch(marks -> text.contains(marks.closing()));
    }

    /** Whether a rendered prompt leaves the model inside its reasoning. */
    public static boolean endsOpen(String prompt) {
        return KNOWN.stream().anyMatch(marks -> prompt.stripTrailing().endsWith(marks.opening()));
    }

    private static Optional<Marks> opened(String text) {
        String start = text.stripLeading();
        return KNOWN.stream().filter(marks -> start.startsWith(marks.opening())).findFirst();
    }
}
