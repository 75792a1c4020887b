package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.Ranking;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** One answer's tokens beside the baseline's rankings, and the margins that follow from them. */
record Margins(Lexicon lexicon, List<WrittenToken> tokens, List<Ranking> rankings, Set<Integer> suppressed) {
    /** More than the longest token spans, in tokens of another split. */
    private static final int LOOKAHEAD_TOKENS = 8;

    static Margins of(Question question, List<WrittenToken> tokens, List<Ranking> rankings, Lexicon lexicon)
            throws IOException, InterruptedException {
        Set<Integer> suppressed = new TreeSet<>();
        if (question.suppressesEnd()) {
            boolean everyToken = RankedAnswer.needsDistributions(question.options());
            IntStream listed = rankings.stream()
                    .flatMap(ranking -> ranking.top().stream()
                            .filter(entry -> everyToken || entry.logprob() > ranking.emittedLogprob()))
                    .mapToInt(Ranking.Entry::id);
            for (int mark : lexicon.marksAmong(listed)) {
                if (lexicon.mayEnd(mark)) {
                    suppressed.add(mark);
                }
            }
        }
        return new Margins(lexicon, tokens, rankings, suppressed);
    }

    /** Log-probabilities are from before suppression, so an end token that could not be emitted may rank first. */
    Optional<Ranking.Entry> best(int offset) {
        return rankings.get(offset).top().stream()
                .filter(entry -> entry.id() == tokens.get(offset).id() || !suppressed.contains(entry.id()))
                .findFirst();
    }

    double at(int offset) throws IOException, InterruptedException {
        Ranking.Entry best = best(offset).orElse(null);
        return best == null || best.id() == tokens.get(offset).id() || mayHaveWritten(best.id(), offset)
                ? 0
                : Math.max(0, best.logprob() - rankings.get(offset).emittedLogprob());
    }

    /** Whether the answer's text would be the same if this token had been emitted here. */
    private boolean mayHaveWritten(int id, int offset) throws IOException, InterruptedException {
        WrittenToken token = tokens.get(offset);
        boolean besideSeam = token.afterSeam()
                || (offset + 1 < tokens.size() && tokens.get(offset + 1).afterSeam());
        if (besideSeam
                && offset > 0
                && lexicon.piece(id).strip().equals(lexicon.piece(token.id()).strip())) {
            return true;
        }
        if (token.origin() != WrittenToken.Origin.GUESSED
                || lexicon.piece(id).isEmpty()
                || lexicon.piece(id).indexOf('\uFFFD') >= 0) {
            return false;
        }
        return lexicon.spell(
                        WrittenToken.ids(tokens.subList(offset, Math.min(tokens.size(), offset + LOOKAHEAD_TOKENS))))
                .startsWith(lexicon.piece(id));
    }
}
