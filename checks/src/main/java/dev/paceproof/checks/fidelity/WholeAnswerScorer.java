package dev.paceproof.checks.fidelity;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.dialects.spi.AnswerRanker;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.pairs.AnswerPair;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scores answers as ids, across the marks of their reasoning, after the prompt as it was rendered for their request. */
final class WholeAnswerScorer implements Scorer {
    /** An engine needs room for a token of its own after what it ranks, and SGLang for a few more. */
    private static final int SPARE_CONTEXT_TOKENS = 8;

    private static final int LONGEST_BUDGET_MESSAGE_TOKENS = 64;
    private static final double FORCED_MARGIN = 1;

    private final Tokenizer tokenizer;
    private final Lexicon lexicon;
    private final AnswerRanker ranker;
    private final RequestOptions workload;
    private final int contextTokens;

    private record Side(int recount, Reading reading, Margins margins, int[] ids, ReasoningSpan reasoning) {}

    WholeAnswerScorer(
            Tokenizer tokenizer,
            Lexicon lexicon,
            AnswerRanker ranker,
            RequestOptions workload,
            @Nullable Integer contextTokens) {
        this.tokenizer = tokenizer;
        this.lexicon = lexicon;
        this.ranker = ranker;
        this.workload = workload;
        this.contextTokens = requireNonNullElse(contextTokens, Integer.MAX_VALUE);
    }

    /** It must rank a token that no model would pick there. */
    @Override
    public boolean works() throws InterruptedException {
        try {
            int[] prompt = tokenizer.renderedIds(Prompt.of("Count: one two three"), workload);
            int[] tokens = IntStream.concat(
                            Arrays.stream(prompt),
                            Arrays.stream(lexicon.tokenize(" zebra")).limit(1))
                    .toArray();
            return ranker.rank(tokens, prompt.length, false).stream()
                    .anyMatch(ranking -> !ranking.top().isEmpty());
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public ScoringMethod method() {
        return ranker.method();
    }

    @Override
    public AnswerScore score(AnswerPair pair) throws IOException, InterruptedException {
        RequestOptions options = pair.sentWith(workload);
        Question question =
                Question.of(options, tokenizer.renderedIds(pair.baseline().prompt(), options), lexicon);
        PrefixRankings rankings = new PrefixRankings(ranker, question);
        int baselineRecount = recount(pair.baseline());
        int candidateRecount = recount(pair.candidate());
        Reading own = Reading.ofBaseline(question, pair.baseline(), lexicon);
        Reading other = Reading.ofCandidate(question, pair, own, lexicon);
        Side baseline = ranked(question, pair.baseline(), baselineRecount, own, rankings);
        Side candidate = ranked(question, pair.candidate(), candidateRecount, other, rankings);
        int message = budgetMessageTokens(baseline, candidate);
        // A budget that both sides have cannot end the candidate's reasoning sooner than the baseline's went on.
        boolean mayBeForced = candidate.reasoning.closingStart() + 1 >= baseline.reasoning.closingStart();
        return new AnswerScore(
                pair.block(),
                pair.phase(),
                pair.baseline().index(),
                scored(question, baseline, baseline.reasoning.closingStart() - message, false),
                scored(
                        question,
                        candidate,
                        mayBeForced ? candidate.reasoning.closingStart() - message : candidate.reasoning.end(),
                        true));
    }

    private int recount(RequestRecord answer) throws IOException, InterruptedException {
        return lexicon.tokenize(answer.reasoning()).length
                + lexicon.tokenize(answer.text()).length
                + lexicon.tokenize(answer.toolCalls()).length;
    }

    private Side ranked(Question question, RequestRecord answer, int recount, Reading reading, PrefixRankings rankings)
            throws IOException, InterruptedException {
        int room =
                Math.clamp(contextTokens - SPARE_CONTEXT_TOKENS - question.promptIds().length, 0, answer.maxTokens());
        List<WrittenToken> tokens =
                reading.tokens().subList(0, Math.min(room, reading.tokens().size()));
        if (!reading.whole()) {
            int endTokens = "length".equals(answer.finishReason()) ? 0 : 1;
            tokens = new LostTokens(lexicon, rankings, question.options().samples(), room)
                    .restore(tokens, answer.outputTokens() - endTokens - tokens.size());
        }
        int[] ids = WrittenToken.ids(tokens);
        return new Side(
                recount,
                reading,
                Margins.of(question, tokens, rankings.of(tokens), lexicon),
                ids,
                ReasoningSpan.of(question, answer, ids, lexicon));
    }

    /** A budget may force a message before the mark. It ends both sides' reasoning, and the baseline would not have begun it. */
    private static int budgetMessageTokens(Side baseline, Side candidate) throws IOException, InterruptedException {
        int own = baseline.reasoning.closingStart();
        int other = candidate.reasoning.closingStart();
        int longest = baseline.reasoning.closed() && candidate.reasoning.closed()
                ? Math.min(LONGEST_BUDGET_MESSAGE_TOKENS, Math.min(own, other))
                : 0;
        int message = 0;
        for (int back = 1; back <= longest && baseline.ids[own - back] == candidate.ids[other - back]; back++) {
            message = baseline.margins.at(own - back) > FORCED_MARGIN ? back : message;
        }
        return message;
    }

    /** The tokens from {@code forcedFrom} to the end of the reasoning have no margin. */
    private AnswerScore.Scored scored(Question question, Side side, int forcedFrom, boolean withExcerpt)
            throws IOException, InterruptedException {
        Margins all = side.margins;
        List<RankedAnswer.Position> positions = IntStream.range(0, side.ids.length)
                .filter(offset -> all.tokens().get(offset).origin() != WrittenToken.Origin.RESTORED)
                .filter(offset -> offset < forcedFrom || offset >= side.reasoning.end())
                .mapToObj(offset -> new RankedAnswer.Position(
                        offset,
                        side.ids[offset],
                        all.rankings().get(offset),
                        all.tokens().get(offset).origin() == WrittenToken.Origin.GUESSED))
                .toList();
        double[] unpenalized = new double[positions.size()];
        for (int i = 0; i < unpenalized.length; i++) {
            unpenalized[i] = all.at(positions.get(i).offset());
        }
        RankedAnswer ranked =
                new RankedAnswer(question.options(), question.promptIds(), side.ids, positions, all.suppressed());
        double[] margins = PenalizedMargins.of(ranked, unpenalized);
        List<AnswerScore.Token> excerpt = new ArrayList<>();
        for (int i : withExcerpt ? Excerpts.positions(margins) : new int[0]) {
            int offset = positions.get(i).offset();
            String piece = lexicon.piece(side.ids[offset]);
            excerpt.add(new AnswerScore.Token(
                    offset,
                    piece,
                    margins[i] == 0
                            ? piece
                            : lexicon.piece(all.best(offset).orElseThrow().id()),
                    margins[i]));
        }
        return new AnswerScore.Scored(
                margins,
                side.recount,
                excerpt,
                Details.of(
                        ranked,
                        (int) positions.stream()
                                .filter(position -> position.offset() >= side.reasoning.end())
                                .count(),
                        side.reading.spelling(),
                        side.reading.misspelling()));
    }
}
