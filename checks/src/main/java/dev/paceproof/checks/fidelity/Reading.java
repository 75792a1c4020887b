package dev.paceproof.checks.fidelity;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.trial.AnswerDetails;
import dev.paceproof.evidence.trial.AnswerDetails.Spelling;
import dev.paceproof.judge.pairs.AnswerPair;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The tokens that stand for an answer: the engine's own ids where they are all there and spell its text, and otherwise the
 * tokens of the text, since that is what users get.
 *
 * @param whole whether no token can be missing
 * @param toolMarkup the words that the parser dropped from the answer's tool calls; null where that is not known
 */
record Reading(
        List<WrittenToken> tokens,
        boolean whole,
        Spelling spelling,
        AnswerDetails.@Nullable Misspelling misspelling,
        @Nullable Set<String> toolMarkup) {

    static Reading ofBaseline(Question question, RequestRecord answer, Lexicon lexicon)
            throws IOException, InterruptedException {
        return of(question, answer, "", null, lexicon);
    }

    /** A mark that the baseline left in its own text may not be dropped. */
    static Reading ofCandidate(Question question, AnswerPair pair, Reading baseline, Lexicon lexicon)
            throws IOException, InterruptedException {
        return of(question, pair.candidate(), pair.baseline().output(), baseline, lexicon);
    }

    private static Reading of(
            Question question, RequestRecord answer, String keptByBaseline, @Nullable Reading baseline, Lexicon lexicon)
            throws IOException, InterruptedException {
        int[] ids = answer.tokenIds();
        if (ids == null || !lexicon.has(ids)) {
            return byText(question, answer, Spelling.NO_IDS, null, lexicon);
        }
        if (ids.length < answer.outputTokens()) {
            Retokenizer text = new Retokenizer(question, answer, ids, lexicon);
            AnswerDetails.Misspelling misspelling = text.misspelling().orElse(null);
            return misspelling == null
                    ? new Reading(text.tokens(), false, Spelling.SPELT, null, null)
                    : byText(question, answer, Spelling.MISSPELT, misspelling, lexicon);
        }
        Set<String> droppable = new TreeSet<>();
        for (int mark : lexicon.marksAmong(Arrays.stream(ids))) {
            droppable.add(lexicon.piece(mark));
        }
        droppable.removeIf(mark -> !question.offersTools() && keptByBaseline.contains(mark));
        String spelt = lexicon.spell(ids);
        Speller speller = new Speller(question, answer, spelt, droppable);
        AnswerDetails.Misspelling misspelling = speller.misspelling(baseline == null ? null : baseline.toolMarkup)
                .orElse(null);
        // Where the baseline's own parser drops more than is known here, its text alone would be scored in the wrong
        // context.
        boolean parserDropsMore = (baseline == null || (baseline.whole && baseline.misspelling != null))
                && isSubsequence((answer.reasoning() + answer.text()).strip(), spelt);
        if (misspelling != null && !parserDropsMore) {
            return byText(question, answer, Spelling.MISSPELT, misspelling, lexicon);
        }
        return new Reading(
                Arrays.stream(ids)
                        .mapToObj(id -> new WrittenToken(id, WrittenToken.Origin.GIVEN, false))
                        .toList(),
                true,
                misspelling == null ? Spelling.SPELT : Spelling.MISSPELT,
                misspelling,
                answer.toolCalls().isEmpty() ? null : speller.droppedWords());
    }

    private static Reading byText(
            Question question,
            RequestRecord answer,
            Spelling spelling,
            AnswerDetails.@Nullable Misspelling misspelling,
            Lexicon lexicon)
            throws IOException, InterruptedException {
        return new Reading(
                new Retokenizer(question, answer, new int[0], lexicon).tokens(), false, spelling, misspelling, null);
    }

    private static boolean isSubsequence(String part, String whole) {
        int found = -1;
        for (int i = 0; i < part.length(); i++) {
            found = whole.indexOf(part.charAt(i), found + 1);
            if (found < 0) {
                return false;
            }
        }
        return true;
    }
}
