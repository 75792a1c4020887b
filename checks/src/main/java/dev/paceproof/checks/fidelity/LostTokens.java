package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.Ranking;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * Puts back the tokens that an engine sent neither an id nor text for: white space that a parser trimmed, and marks, such
 * as an end token that it wrote on past. One is put back only where the baseline would have written it, and then finds the
 * next few tokens likelier than it did without. No token of the answer is ever taken out.
 *
 * @param room how many tokens of an answer can be scored
 */
record LostTokens(Lexicon lexicon, PrefixRankings rankings, boolean sampled, int room) {
    private static final double NEAR_TIE = 1;
    private static final double NEAR_TIE_WHEN_SAMPLED = 4;
    private static final int LOOKAHEAD_TOKENS = 8;
    private static final int MOST_IN_A_ROW = 6;

    /** Each try costs a request, and an engine that suppresses its end token has many places that only look like a loss. */
    private static final int MOST_VAIN_TRIES = 8;

    /** The missing tokens are those that the answer's count has beyond these. */
    List<WrittenToken> restore(List<WrittenToken> found, int missing) throws IOException, InterruptedException {
        List<WrittenToken> tokens = found;
        List<Ranking> ranked = rankings.of(tokens);
        int vainTries = 0;
        for (int at = 0; at < tokens.size(); at++) {
            boolean mayLackMarks = tokens.size() - found.size() < missing && vainTries < MOST_VAIN_TRIES;
            WrittenToken token = tokens.get(at);
            if (tokens.size() >= room || !(mayLackMarks || token.afterSeam())) {
                continue;
            }
            List<WrittenToken> window =
                    new ArrayList<>(tokens.subList(0, Math.min(tokens.size(), at + LOOKAHEAD_TOKENS)));
            int added = 0;
            OptionalInt lost = lostBefore(token.id(), ranked.get(at), token.afterSeam());
            while (lost.isPresent() && added < MOST_IN_A_ROW && tokens.size() + added < room) {
                window.add(at + added++, new WrittenToken(lost.getAsInt(), WrittenToken.Origin.RESTORED, false));
                lost = lostBefore(token.id(), rankings.of(window).get(at + added), true);
            }
            if (added == 0) {
                continue;
            }
            int end = window.size() - added;
            if (strain(rankings.of(window).subList(at + added, window.size())) < strain(ranked.subList(at, end))) {
                window.addAll(tokens.subList(end, tokens.size()));
                tokens = window;
                ranked = rankings.of(tokens);
                at += added;
            } else {
                vainTries++;
            }
        }
        return tokens;
    }

    private OptionalInt lostBefore(int emitted, Ranking ranking, boolean blankToo)
            throws IOException, InterruptedException {
        for (Ranking.Entry entry : ranking.top()) {
            if (entry.id() == emitted
                    || ranking.top().getFirst().logprob() - entry.logprob()
                            > (sampled ? NEAR_TIE_WHEN_SAMPLED : NEAR_TIE)) {
                break;
            }
            if (lexicon.isMark(entry.id())
                    || (blankToo && lexicon.piece(entry.id()).isBlank())) {
                return OptionalInt.of(entry.id());
            }
        }
        return OptionalInt.empty();
    }

    private static double strain(List<Ranking> stretch) {
        return stretch.stream()
                .filter(ranking -> !ranking.top().isEmpty())
                .mapToDouble(ranking -> ranking.top().getFirst().logprob() - ranking.emittedLogprob())
                .sum();
    }
}
