package dev.paceproof.checks.fidelity;

import dev.paceproof.evidence.requests.ReasoningMarks;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a model writes around its reasoning. */
record MarkPair(String opening, String closing) {
    /** To be put back, Harmony's marks must be whole, and not only the parts by which they are recognized. */
    private static final MarkPair HARMONY =
            new MarkPair("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>");

    private static final List<MarkPair> KNOWN = ReasoningMarks.KNOWN.stream()
            .map(marks -> HARMONY.opening.startsWith(marks.opening())
                    ? HARMONY
                    : new MarkPair(marks.opening(), marks.closing()))
            .toList();

    /** The marks whose opening ends a rendered prompt. */
    static Optional<MarkPair> openedBy(String prompt) {
        return KNOWN.stream()
                .filter(marks -> prompt.stripTrailing().endsWith(marks.opening))
                .findFirst();
    }

    /** The marks whose opening begins an answer. */
    static Optional<MarkPair> beginning(String answer) {
        return KNOWN.stream()
                .filter(marks -> answer.stripLeading().startsWith(marks.opening))
                .findFirst();
    }

    /** The marks for which a model has tokens of their own. */
    static Optional<MarkPair> of(Lexicon lexicon) throws IOException, InterruptedException {
        for (MarkPair marks : KNOWN) {
            int[] ids = lexicon.tokenize(marks.opening);
            if (ids.length > 0 && lexicon.isMark(ids[0])) {
                return Optional.of(marks);
            }
        }
        return Optional.empty();
    }

    static Stream<String> all() {
        return KNOWN.stream().flatMap(marks -> Stream.of(marks.opening, marks.closing));
    }
}
