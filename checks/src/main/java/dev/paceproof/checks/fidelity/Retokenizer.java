package dev.paceproof.checks.fidelity;

import dev.paceproof.checks.fidelity.WrittenToken.Origin;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.trial.AnswerDetails;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Finds the tokens of an answer from its text, for an engine that gave some of their ids or none. The ids that there are
 * only say where tokens begin and end: all of the text is covered, whatever they are. The marks around the reasoning are
 * put back.
 */
final class Retokenizer {
    /** A parser holds back what may be the start of a mark, and an engine may still send those tokens' ids. */
    private static final int MOST_HELD_BACK = 3;

    private final Question question;
    private final RequestRecord answer;
    private final Lexicon lexicon;
    private final Deque<WrittenToken> hints = new ArrayDeque<>();
    private final List<WrittenToken> tokens = new ArrayList<>();
    private final List<Integer> unplaced = new ArrayList<>();
    private boolean atSeam = true;

    /** With no ids, the answer's chunks stand for its tokens. */
    Retokenizer(Question question, RequestRecord answer, int[] someIds, Lexicon lexicon)
            throws IOException, InterruptedException {
        this.question = question;
        this.answer = answer;
        this.lexicon = lexicon;
        Arrays.stream(someIds).forEach(id -> hints.add(new WrittenToken(id, Origin.GIVEN, false)));
        if (someIds.length == 0) {
            hintByChunks(Chunks.REASONING, answer.reasoning());
            hintByChunks(Chunks.CONTENT, answer.text());
        }
        write();
    }

    List<WrittenToken> tokens() {
        return tokens;
    }

    /** Nothing unless ids were given whose text the answer lacks. */
    Optional<AnswerDetails.Misspelling> misspelling() throws IOException, InterruptedException {
        if (unplaced.isEmpty() || !answer.toolCalls().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new AnswerDetails.Misspelling(
                Speller.around(
                        lexicon.spell(unplaced.stream().mapToInt(id -> id).toArray()), 0),
                Speller.around(answer.output(), 0),
                false));
    }

    private void hintByChunks(char channel, String text) throws IOException, InterruptedException {
        Chunks chunks = answer.chunks();
        int start = 0;
        for (int i = 0; i < chunks.count() && hints.size() < answer.maxTokens(); i++) {
            if (chunks.channels().charAt(i) == channel) {
                int end = Math.min(text.length(), start + chunks.chars()[i]);
                int[] ids = lexicon.tokenize(text.substring(start, end));
                Origin origin = ids.length == 1 && chunks.tokens()[i] <= 1 ? Origin.GIVEN : Origin.GUESSED;
                Arrays.stream(ids).forEach(id -> hints.add(new WrittenToken(id, origin, false)));
                start = end;
            }
        }
    }

    private void write() throws IOException, InterruptedException {
        MarkPair marks = question.marks();
        // The markup of a tool call is lost with its ids, and without it the call would be scored in the wrong context.
        String content = answer.text() + (question.offersTools() ? "" : answer.toolCalls());
        if (!answer.reasoning().isEmpty()) {
            if (marks != null
                    && !question.opened()
                    && MarkPair.beginning(answer.reasoning()).isEmpty()) {
                mark(marks.opening(), answer.reasoning());
            }
            cover(answer.reasoning(), /* last= */ content.isEmpty());
            atSeam = true;
            // A mark further on in the answer is a second one, which the model wrote after the parser had taken the
            // first.
            if (marks != null
                    && !content.isEmpty()
                    && !answer.reasoning().contains(marks.closing())
                    && !content.stripLeading().startsWith(marks.closing())) {
                mark(marks.closing(), content);
            }
        }
        cover(content, /* last= */ true);
        while (!hints.isEmpty() && isTextless(hints.getFirst().id())) {
            add(hints.removeFirst());
        }
        if (hints.size() > MOST_HELD_BACK && question.stops().isEmpty() && !question.offersTools()) {
            hints.forEach(hint -> unplaced.add(hint.id()));
        }
    }

    /** Takes a mark's tokens from the ids where they are all there, and puts them back otherwise. */
    private void mark(String mark, String following) throws IOException, InterruptedException {
        List<WrittenToken> given = new ArrayList<>();
        StringBuilder spelt = new StringBuilder();
        while (!hints.isEmpty() && spelt.indexOf(mark) < 0) {
            String piece = lexicon.piece(hints.getFirst().id());
            if (following.startsWith(piece) || !(piece.isBlank() || mark.contains(piece.strip()))) {
                break;
            }
            spelt.append(piece);
            given.add(hints.removeFirst());
        }
        if (spelt.indexOf(mark) >= 0) {
            given.forEach(this::add);
        } else {
            Arrays.stream(lexicon.tokenize(mark)).forEach(id -> add(new WrittenToken(id, Origin.RESTORED, false)));
            // White space that came after the missing mark belongs after it still.
            if (spelt.toString().isBlank()) {
                given.forEach(this::add);
            }
        }
        atSeam = true;
    }

    private void cover(String text, boolean last) throws IOException, InterruptedException {
        int at = 0;
        while (at < text.length() && !hints.isEmpty()) {
            WrittenToken hint = hints.getFirst();
            String piece = lexicon.piece(hint.id());
            // A parser may trim the white space at either end.
            String shown = text.startsWith(piece, at)
                    ? piece
                    : at == 0 && text.startsWith(piece.stripLeading())
                            ? piece.stripLeading()
                            : text.length() - at == piece.stripTrailing().length() ? piece.stripTrailing() : piece;
            boolean partial = piece.indexOf('\uFFFD') >= 0;
            int found = partial ? -1 : text.indexOf(shown, at);
            if (found != at && !partial && isTextless(hint.id())) {
                if (!last
                        && question.marks() != null
                        && question.marks().closing().startsWith(piece)) {
                    break;
                }
                add(hint);
                atSeam = true;
            } else if (found >= 0) {
                guess(text.substring(at, found));
                add(hint);
                at = found + shown.length();
            } else if (!partial && !last) {
                break;
            } else if (!partial && hints.size() > 1 && MarkPair.all().noneMatch(mark -> mark.contains(piece.strip()))) {
                unplaced.add(hint.id());
            }
            hints.removeFirst();
        }
        guess(text.substring(at));
    }

    private boolean isTextless(int id) throws IOException, InterruptedException {
        return lexicon.piece(id).isEmpty() || lexicon.isMark(id);
    }

    private void guess(String text) throws IOException, InterruptedException {
        Arrays.stream(lexicon.tokenize(text)).forEach(id -> add(new WrittenToken(id, Origin.GUESSED, false)));
    }

    private void add(WrittenToken token) {
        tokens.add(new WrittenToken(token.id(), token.origin(), atSeam));
        atSeam = false;
    }
}
