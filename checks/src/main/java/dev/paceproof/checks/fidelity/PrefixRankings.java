package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.AnswerRanker;
import dev.paceproof.dialects.spi.Ranking;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Ranks answers to one question, and asks the baseline only about what follows the longest start that it has ranked. */
final class PrefixRankings {
    private record Ranked(int[] ids, List<Ranking> rankings) {}

    private final AnswerRanker ranker;
    private final Question question;
    private final List<Ranked> earlier = new ArrayList<>();

    PrefixRankings(AnswerRanker ranker, Question question) {
        this.ranker = ranker;
        this.question = question;
    }

    List<Ranking> of(List<WrittenToken> tokens) throws IOException, InterruptedException {
        int[] ids = WrittenToken.ids(tokens);
        List<Ranking> shared = List.of();
        for (Ranked other : earlier) {
            int mismatch = Arrays.mismatch(other.ids, ids);
            int length = mismatch < 0 ? ids.length : mismatch;
            shared = length > shared.size() ? other.rankings.subList(0, length) : shared;
        }
        List<Ranking> rankings = new ArrayList<>(shared);
        if (rankings.size() < ids.length) {
            int[] prompt = question.promptIds();
            rankings.addAll(ranker.rank(
                    IntStream.concat(Arrays.stream(prompt), Arrays.stream(ids)).toArray(),
                    prompt.length + rankings.size(),
                    RankedAnswer.needsDistributions(question.options())));
            earlier.add(new Ranked(ids, rankings));
        }
        return rankings;
    }
}
