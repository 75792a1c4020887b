package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.TextRanker;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.pairs.AnswerPair;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Scores answers as text, for a baseline that gives no ids. */
record TextScorer(TextRanker ranker) implements Scorer {
    @Override
    public boolean works() throws InterruptedException {
        return ranker.works();
    }

    @Override
    public ScoringMethod method() {
        return ranker.method();
    }

    @Override
    public AnswerScore score(AnswerPair pair) throws IOException, InterruptedException {
        String prompt = ranker.render(pair.baseline().prompt());
        return new AnswerScore(
                pair.block(),
                pair.phase(),
                pair.baseline().index(),
                scored(prompt, pair.baseline(), false),
                scored(prompt, pair.candidate(), true));
    }

    private AnswerScore.Scored scored(String prompt, RequestRecord answer, boolean withExcerpt)
            throws IOException, InterruptedException {
        List<AnswerScore.Token> tokens = ranker.rank(prompt, answer);
        double[] margins =
                tokens.stream().mapToDouble(AnswerScore.Token::margin).toArray();
        boolean whole = tokens.stream().mapToInt(token -> token.text().length()).sum()
                == answer.output().length();
        return new AnswerScore.Scored(
                margins,
                whole ? tokens.size() : null,
                withExcerpt
                        ? Arrays.stream(Excerpts.positions(margins))
                                .mapToObj(tokens::get)
                                .toList()
                        : List.of());
    }
}
