package dev.paceproof.dialects.sglang;

import dev.paceproof.dialects.spi.AnswerRanker;
import dev.paceproof.dialects.spi.ListLimit;
import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.dialects.spi.TokenRanker;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.io.IOException;
import java.util.List;

/** SGLang lists only the positions asked for, so one request ranks an answer after a prompt of any length. */
record SglangAnswerRanker(SglangRanker ranker, ListLimit limit) implements AnswerRanker {
    @Override
    public List<Ranking> rank(int[] tokens, int from, boolean distributions) throws IOException, InterruptedException {
        return limit.ask(
                distributions ? DISTRIBUTION_TOP : TokenRanker.PROMPT_TOP,
                count -> ranker.rank(tokens, from, count).stream()
                        .map(ranking -> ranking.limitedTo(count))
                        .toList());
    }

    @Override
    public ScoringMethod method() {
        return ranker.method();
    }
}
