package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.TextRanker;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.pairs.AnswerPair;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Scores answers as text, across the marks of their reasoning, for a baseline that gives no ids. */
record WholeTextScorer(TextRanker ranker, RequestOptions workload) implements Scorer {
    private static final int MOST_TRIMMED_TOKENS = 3;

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
        RequestOptions options = pair.sentWith(workload);
        String prompt = ranker.render(pair.baseline().prompt(), options);
        return new AnswerScore(
                pair.block(),
                pair.phase(),
                pair.baseline().index(),
                scored(prompt, pair.baseline(), false),
                scored(prompt, pair.candidate(), true));
    }

    private AnswerScore.Scored scored(String prompt, RequestRecord answer, boolean withExcerpt)
            throws IOException, InterruptedException {
        List<AnswerScore.Token> tokens = new ArrayList<>();
        String before = prompt;
        if (!answer.reasoning().isEmpty()) {
            Optional<MarkPair> marks = MarkPair.openedBy(prompt);
            if (marks.isEmpty()) {
                marks = MarkPair.beginning(String.join("", ranker.likeliest(prompt, MOST_TRIMMED_TOKENS + 1)));
                before += marks.map(MarkPair::opening).orElse("");
            }
            before = withTrimmedSpace(before, answer.reasoning());
            tokens.addAll(ranker.rank(before, channel(answer, Chunks.REASONING, answer.reasoning())));
            before += answer.reasoning();
            if (marks.isPresent() && !answer.text().isEmpty()) {
                before = withTrimmedSpace(
                        withTrimmedSpace(before, "") + marks.get().closing(), answer.text());
            }
        }
        int reasoningTokens = tokens.size();
        List<AnswerScore.Token> content = answer.text().isEmpty()
                ? List.of()
                : ranker.rank(before, channel(answer, Chunks.CONTENT, answer.text()));
        content.forEach(token -> tokens.add(
                new AnswerScore.Token(reasoningTokens + token.position(), token.text(), token.best(), token.margin())));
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
                        : List.of(),
                Details.ofText(
                        answer.reasoning().isEmpty() ? afterTags(prompt, answer.text(), content) : content.size()));
    }

    /** With the white space that the baseline writes next, which its parser leaves out beside a mark. */
    private String withTrimmedSpace(String before, String following) throws IOException, InterruptedException {
        return !following.equals(following.stripLeading())
                ? before
                : before
                        + ranker.likeliest(before, MOST_TRIMMED_TOKENS).stream()
                                .takeWhile(String::isBlank)
                                .collect(Collectors.joining());
    }

    /** How many tokens follow any reasoning that is left in the text. */
    private static int afterTags(String prompt, String text, List<AnswerScore.Token> tokens) {
        MarkPair marks =
                MarkPair.openedBy(prompt).or(() -> MarkPair.beginning(text)).orElse(null);
        if (marks == null) {
            return tokens.size();
        }
        int closing = text.indexOf(marks.closing());
        int charsLeft = closing < 0 ? text.length() : closing + marks.closing().length();
        int within = 0;
        while (within < tokens.size() && charsLeft > 0) {
            charsLeft -= tokens.get(within++).text().length();
        }
        return tokens.size() - within;
    }

    /** One channel of an answer, as if it were all of it. */
    private static RequestRecord channel(RequestRecord answer, char channel, String text) {
        Chunks all = answer.chunks();
        int[] kept = IntStream.range(0, all.count())
                .filter(i -> all.channels().charAt(i) == channel)
                .toArray();
        Chunks chunks = new Chunks(
                new long[kept.length],
                Arrays.stream(kept).map(i -> all.tokens()[i]).toArray(),
                Arrays.stream(kept).map(i -> all.chars()[i]).toArray(),
                String.valueOf(Chunks.CONTENT).repeat(kept.length));
        return new RequestRecord(
                answer.index(),
                answer.tier(),
                answer.prompt(),
                answer.maxTokens(),
                0,
                0,
                0,
                0,
                null,
                answer.finishReason(),
                text,
                "",
                "",
                null,
                answer.outputTokens(),
                null,
                answer.countSource(),
                null,
                chunks,
                null);
    }
}
