package dev.paceproof.checks.fidelity;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.load.dialect.Tokenizer;
import dev.paceproof.load.http.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** Scores both sides' answers on a running baseline. A candidate's own log-probabilities are never used. */
public interface Scorer {
    /** The scorer that the engine's dialect promises. Nothing is sent; {@link #works} tries it. */
    static Optional<Scorer> of(Server server, Capabilities engine, Workload workload) {
        ScoringRoute route = new ScoringRoute(server, engine.model(), Duration.ofMillis(workload.timeoutMs()));
        Function<Ranker, Optional<Scorer>> byTokens = ranker ->
                Tokenizer.of(server, engine).map(tokenizer -> new TokenScorer(tokenizer, ranker, workload.request()));
        return switch (engine.dialect()) {
            default -> byTokens.apply(new VllmRanker(route));
            case "sglang" -> byTokens.apply(new SglangRanker(route));
            case "llama_cpp" ->
                byTokens.apply(new SteppingRanker(route, workload.request().fixedLength()));
            case "ollama" ->
                Optional.of(new OllamaScorer(route, workload.request().api()));
        };
    }

    /** Whether this build really scores. */
    boolean works() throws InterruptedException;

    ScoringMethod method();

    AnswerScore score(AnswerPair pair) throws IOException, InterruptedException;
}
