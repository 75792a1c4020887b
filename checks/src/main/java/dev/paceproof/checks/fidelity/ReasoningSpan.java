package dev.paceproof.checks.fidelity;

import dev.paceproof.evidence.requests.RequestRecord;
import java.io.IOException;
import java.util.Arrays;

/**
 * Where an answer's reasoning ends, in tokens. Both are 0 with no reasoning, and the answer's length where it never ends.
 *
 * @param closingStart where the closing mark begins, or the white space before it
 * @param end just after that mark
 */
record ReasoningSpan(int closingStart, int end) {
    static ReasoningSpan of(Question question, RequestRecord answer, int[] ids, Lexicon lexicon)
            throws IOException, InterruptedException {
        boolean inField = !answer.reasoning().isBlank();
        if (question.marks() == null
                && !inField
                && MarkPair.beginning(answer.text()).isEmpty()) {
            return new ReasoningSpan(0, 0);
        }
        String spelt = lexicon.spell(ids);
        MarkPair marks = question.opened()
                ? question.marks()
                : MarkPair.beginning(spelt).orElse(inField ? question.marks() : null);
        int closing = marks == null ? -1 : spelt.indexOf(marks.closing());
        if (marks != null && closing >= 0) {
            int end = tokensSpelling(closing + marks.closing().length(), ids, lexicon);
            int start = Math.max(0, end - lexicon.tokenize(marks.closing()).length);
            return new ReasoningSpan(start > 0 && lexicon.piece(ids[start - 1]).isBlank() ? start - 1 : start, end);
        }
        int end;
        if (inField && !(answer.text() + answer.toolCalls()).isBlank()) {
            // The marks are not known, so the text says where the reasoning ended.
            String reasoning = answer.reasoning().strip();
            end = tokensSpelling(Math.max(0, spelt.indexOf(reasoning)) + reasoning.length(), ids, lexicon);
        } else {
            end = inField || marks != null ? ids.length : 0;
        }
        return new ReasoningSpan(end, end);
    }

    boolean closed() {
        return closingStart < end;
    }

    /** The fewest tokens from the start that spell this many characters. */
    private static int tokensSpelling(int chars, int[] ids, Lexicon lexicon) throws IOException, InterruptedException {
        int low = 0;
        int high = ids.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (lexicon.spell(Arrays.copyOf(ids, middle)).length() >= chars) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
