package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.dialects.spi.TokenRanker;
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
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Scores answers as ids of the baseline's tokenizer. */
final class TokenScorer implements Scorer {
    private static final Pattern END_TOKEN = Pattern.compile("|<\\S{2,}>");

    private static final double NEAR_TIE = 1;

    /** More than the longest token spans, in tokens of another split. */
    private static final int LOOKAHEAD_TOKENS = 8;

    private final Tokenizer tokenizer;
    private final Vocabulary vocabulary;
    private final TokenRanker ranker;
    private final RequestOptions options;

    TokenScorer(Tokenizer tokenizer, TokenRanker ranker, RequestOptions options) {
        this.tokenizer = tokenizer;
        this.vocabulary = new Vocabulary(tokenizer);
        this.ranker = ranker;
        this.options = options;
    }

    /** It must rank a token that no model would pick there. */
    @Override
    public boolean works() throws InterruptedException {
        try {
            int[] prompt = tokenizer.promptIds(Prompt.of("Count: one two three"), options);
            int[] odd = vocabulary.tokenize(" zebra");
            vocabulary.spell(odd);
            return ranker.rank(joined(prompt, Arrays.copyOf(odd, 1)), prompt.length).stream()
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
        int[] prompt = tokenizer.promptIds(pair.baseline().prompt(), options);
        EmittedTokens baseline = EmittedTokens.of(pair.baseline(), vocabulary);
        EmittedTokens candidate = EmittedTokens.of(pair.candidate(), vocabulary);
        List<Ranking> baselineRankings = rank(prompt, baseline, 0);
        int mismatch = Arrays.mismatch(baseline.ids(), candidate.ids());
        int shared = mismatch < 0 ? baseline.ids().length : mismatch;
        List<Ranking> candidateRankings = new ArrayList<>(baselineRankings.subList(0, shared));
        candidateRankings.addAll(rank(prompt, candidate, shared));
        return new AnswerScore(
                pair.block(),
                pair.phase(),
                pair.baseline().index(),
                scored(pair.baseline(), baseline, baselineRankings, false),
                scored(pair.candidate(), candidate, candidateRankings, true));
    }

    private List<Ranking> rank(int[] prompt, EmittedTokens answer, int from) throws IOException, InterruptedException {
        return from == answer.ids().length
                ? List.of()
                : ranker.rank(joined(prompt, answer.ids()), prompt.length + from);
    }

    private AnswerScore.Scored scored(
            RequestRecord answer, EmittedTokens tokens, List<Ranking> rankings, boolean withExcerpt)
            throws IOException, InterruptedException {
        double[] margins = new double[rankings.size()];
        boolean lostSome = !tokens.complete() && tokens.ids().length < answer.outputTokens();
        int scored = 0;
        // Text that follows an end token which was lost with the ids would be scored in the wrong context.
        while (scored < margins.length && !(lostSome && mayEnd(rankings.get(scored)))) {
            margins[scored] = margin(tokens, scored, rankings.get(scored));
            scored++;
        }
        double[] kept = Arrays.copyOf(margins, scored);
        List<AnswerScore.Token> excerpt = new ArrayList<>();
        for (int position : withExcerpt ? Excerpts.positions(kept) : new int[0]) {
            String piece = vocabulary.piece(tokens.ids()[position]);
            excerpt.add(new AnswerScore.Token(
                    position,
                    piece,
                    kept[position] == 0
                            ? piece
                            : vocabulary.piece(best(rankings.get(position), tokens.ids()[position])
                                    .orElseThrow()
                                    .id()),
                    kept[position]));
        }
        return new AnswerScore.Scored(kept, vocabulary.tokenize(answer.output()).length, excerpt);
    }

    private boolean mayEnd(Ranking ranking) throws IOException, InterruptedException {
        for (Ranking.Entry entry : ranking.top()) {
            if (ranking.top().getFirst().logprob() - entry.logprob() < NEAR_TIE && isEnd(entry.id())) {
                return true;
            }
        }
        return false;
    }

    private boolean isEnd(int id) throws IOException, InterruptedException {
        return END_TOKEN.matcher(vocabulary.piece(id)).matches();
    }

    /** Log-probabilities are from before suppression, so an end token that could not be emitted may rank first. */
    private Optional<Ranking.Entry> best(Ranking ranking, int emitted) throws IOException, InterruptedException {
        for (Ranking.Entry entry : ranking.top()) {
            if (entry.id() == emitted || !options.fixedLength() || !isEnd(entry.id())) {
                return Optional.of(entry);
            }
        }
        return Optional.empty();
    }

    private double margin(EmittedTokens tokens, int position, Ranking ranking)
            throws IOException, InterruptedException {
        int[] ids = tokens.ids();
        Ranking.Entry best = best(ranking, ids[position]).orElse(null);
        if (best == null || best.id() == ids[position]) {
            return 0;
        }
        String piece = vocabulary.piece(best.id());
        boolean sameText = tokens.guessed().get(position)
                && !piece.isEmpty()
                && vocabulary
                        .spell(Arrays.copyOfRange(ids, position, Math.min(ids.length, position + LOOKAHEAD_TOKENS)))
                        .startsWith(piece);
        return sameText ? 0 : Math.max(0, best.logprob() - ranking.emittedLogprob());
    }

    private static int[] joined(int[] first, int[] second) {
        return IntStream.concat(Arrays.stream(first), Arrays.stream(second)).toArray();
    }
}
