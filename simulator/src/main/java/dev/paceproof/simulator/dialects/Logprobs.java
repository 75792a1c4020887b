package dev.paceproof.simulator.dialects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.simulator.http.Fields;
import dev.paceproof.simulator.http.Json;
import dev.paceproof.simulator.language.ScoredToken;
import dev.paceproof.simulator.language.Tokenizer;
import dev.paceproof.simulator.language.Utf8;
import dev.paceproof.simulator.language.Vocabulary;
import dev.paceproof.simulator.serving.Chunk;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Settings;
import dev.paceproof.simulator.serving.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The shapes in which engines give log-probabilities, as one request asks for them. */
final class Logprobs {
    private final Dialect dialect;
    private final Tokenizer tokenizer;
    private final boolean labelledById;
    private final boolean afterSampling;
    private final boolean greedy;

    private final boolean keepsBytes;
    private final boolean dropsClosingMark;

    Logprobs(Dialect dialect, Engine engine, Fields body, boolean chat) {
        this.dialect = dialect;
        this.tokenizer = engine.tokenizer();
        Settings settings = engine.settings();
        keepsBytes = settings.language().realistic() && (dialect == Dialect.LLAMA_CPP || dialect == Dialect.OLLAMA);
        dropsClosingMark = chat
                && dialect == Dialect.LLAMA_CPP
                && settings.language().thinks()
                && settings.deployment().reasoning().parsed();
        labelledById = dialect == Dialect.VLLM && body.flag("return_tokens_as_token_ids", false);
        afterSampling = dialect == Dialect.LLAMA_CPP && body.flag("post_sampling_probs", false);
        greedy = body.nonNegative("temperature", 1) == 0;
    }

    /** Whether a stream has no event for this chunk, since the engine passes over all of its tokens. */
    boolean sendsNothingFor(Chunk chunk) {
        for (Step step : chunk.steps()) {
            if (!passesOver(step)) {
                return false;
            }
        }
        return !chunk.steps().isEmpty()
                && chunk.text().replace(Vocabulary.THINK_END_TEXT, "").isEmpty();
    }

    /** Chat's shape, which llama.cpp uses everywhere. */
    List<Json> entries(List<Step> steps, int alternatives) {
        var entries = new ArrayList<Json>();
        for (Step step : steps) {
            if (passesOver(step) || (dialect == Dialect.OLLAMA && step.token() == Vocabulary.END)) {
                continue;
            }
            // Greedy sampling leaves one token, with all of the probability.
            boolean certain = afterSampling && greedy;
            ScoredToken chosen = certain ? new ScoredToken(step.token(), 0, 1) : step.scored();
            var top = new ArrayList<Json>();
            for (ScoredToken token : certain ? List.of(chosen) : step.choices().top(alternatives)) {
                top.add(entry(token));
            }
            Json entry = entry(chosen);
            if (dialect == Dialect.LLAMA_CPP && Utf8.isPart(step.token())) {
                // The token that completes a character carries all of it.
                entry.with("token", step.text()).with("bytes", bytes(step.text()));
            }
            entries.add(entry.with(afterSampling ? "top_probs" : "top_logprobs", top));
        }
        return entries;
    }

    /** The parallel arrays of text completions. */
    Json arrays(List<Step> steps, int alternatives, int firstOffset) {
        var tokens = new ArrayList<String>();
        var logprobs = new ArrayList<Double>();
        var tops = new ArrayList<Json>();
        var offsets = new ArrayList<Integer>();
        int offset = firstOffset;
        for (Step step : steps) {
            tokens.add(label(step.token()));
            logprobs.add(step.scored().logprob());
            var top = new Json();
            for (ScoredToken token : chosenAndTop(step, alternatives)) {
                top.with(label(token.id()), token.logprob());
            }
            tops.add(top);
            offsets.add(dialect == Dialect.SGLANG ? -1 : offset);
            offset += tokenizer.decode(step.token()).length();
        }
        return new Json()
                .with("tokens", tokens)
                .with("token_logprobs", logprobs)
                .with("top_logprobs", tops)
                .with("text_offset", offsets);
    }

    /** vLLM's prompt log-probabilities, from the steps after the prompt's first token. */
    List<@Nullable Json> byId(List<Step> steps, int alternatives) {
        List<@Nullable Json> positions = new ArrayList<>();
        positions.add(null);
        for (Step step : steps) {
            var position = new Json();
            for (ScoredToken token : chosenAndTop(step, alternatives)) {
                Json entry = new Json().with("logprob", token.logprob()).with("rank", token.rank());
                position.with(Integer.toString(token.id()), entry.with("decoded_token", tokenizer.decode(token.id())));
            }
            positions.add(position);
        }
        return positions;
    }

    private static List<ScoredToken> chosenAndTop(Step step, int alternatives) {
        var tokens = new ArrayList<>(step.choices().top(alternatives));
        tokens.addFirst(step.scored());
        return tokens;
    }

    private boolean passesOver(Step step) {
        return (dialect == Dialect.LLAMA_CPP
                        && Utf8.isPart(step.token())
                        && step.text().isEmpty())
                || (dropsClosingMark && step.token() == Vocabulary.THINK_END);
    }

    private static List<Integer> bytes(String text) {
        var bytes = new ArrayList<Integer>();
        for (byte part : text.getBytes(UTF_8)) {
            bytes.add(part & 0xFF);
        }
        return bytes;
    }

    private Json entry(ScoredToken token) {
        var entry = new Json();
        boolean llama = dialect == Dialect.LLAMA_CPP;
        if (llama) {
            entry.with("id", token.id());
        }
        String text = llama && token.id() == Vocabulary.END ? "" : tokenizer.decode(token.id());
        List<Integer> bytes = keepsBytes && Utf8.isPart(token.id()) ? List.of(token.id()) : bytes(text);
        entry.with("token", labelledById ? label(token.id()) : text).with("bytes", bytes);
        return afterSampling ? entry.with("prob", Math.exp(token.logprob())) : entry.with("logprob", token.logprob());
    }

    private String label(int token) {
        return labelledById ? "token_id:" + token : tokenizer.decode(token);
    }
}
