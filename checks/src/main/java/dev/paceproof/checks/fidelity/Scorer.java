package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.TextRanker;
import dev.paceproof.dialects.spi.TokenRanker;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.load.http.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** Scores both sides' answers on a running baseline. A candidate's own log-probabilities are never used. */
public interface Scorer {
    /** The scorer that the engine's dialect promises. Nothing is sent; {@link #works} tries it. */
    static Optional<Scorer> of(Server server, Capabilities engine, Workload workload) {
        ModelRoutes routes =
                new ModelRoutes(server, engine.model(), Duration.ofMillis(workload.timeoutMs()), /* scoring= */ true);
        return Dialects.of(engine).ranker(routes, workload.request()).flatMap(ranker -> switch (ranker) {
            case TokenRanker byIds ->
                Dialects.tokenizer(server, engine)
                        .map(tokenizer -> new TokenScorer(tokenizer, byIds, workload.request()));
            case TextRanker byText -> Optional.of(new TextScorer(byText));
        });
    }

    /** The same for answers that may reason, and that were asked for in ways of their own. Each score has its details. */
    static Optional<Scorer> acrossMarks(Server server, Capabilities engine, Workload workload, KnownTokens known) {
        ModelRoutes routes =
                new ModelRoutes(server, engine.model(), Duration.ofMillis(workload.timeoutMs()), /* scoring= */ true);
        EngineDialect dialect = Dialects.of(engine);
        if (dialect.ranker(routes, workload.request()).orElse(null) instanceof TextRanker byText) {
            return Optional.of(new WholeTextScorer(byText, workload.request()));
        }
        return Dialects.tokenizer(server, engine).flatMap(tokenizer -> {
            Lexicon lexicon = new Lexicon(tokenizer, known);
            return dialect.answerRanker(routes, lexicon::piece)
                    .map(ranker -> new WholeAnswerScorer(
                            tokenizer, lexicon, ranker, workload.request(), engine.contextTokens()));
        });
    }

    /** Whether this build really scores. */
    boolean works() throws InterruptedException;

    ScoringMethod method();

    AnswerScore score(AnswerPair pair) throws IOException, InterruptedException;
}
