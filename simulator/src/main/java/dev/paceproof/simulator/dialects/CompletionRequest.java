package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.http.Fields;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Grammar;
import dev.paceproof.simulator.serving.Job;
import dev.paceproof.simulator.serving.Refusal;
import dev.paceproof.simulator.serving.Settings;
import org.jspecify.annotations.Nullable;

/** A chat or text completion request as one dialect reads it. Fields that the engine does not know are ignored. */
record CompletionRequest(Dialect dialect, boolean chat, Fields body) {
    static final int NONE = -1;
    private static final int MOST_LOGPROBS = 20;

    Job job(Engine engine, long arrivalNanos) {
        checkSupported();
        int[] prompt = chat
                ? engine.tokenizer().encode(Conversation.render(engine, body))
                : Requests.prompt(engine, body, "prompt");
        Settings settings = engine.settings();
        boolean constrained = chat && settings.language().realistic() && Conversation.asksForJson(body);
        return new Limits(dialect, settings)
                .fit(new Job(
                        arrivalNanos,
                        prompt,
                        maxTokens(Requests.defaultMaxTokens(engine, prompt)),
                        minTokens(),
                        SamplingFields.read(dialect, settings, body),
                        body.wholeNumber("seed"),
                        Requests.stops(body),
                        cacheSalt(),
                        constrained ? new Grammar.Schema() : Grammar.NONE,
                        wantsTokenIds() || wantsIdsAtTheEnd() || logprobs() != NONE));
    }

    boolean hasTools() {
        return chat && body.has("tools");
    }

    boolean streamed() {
        return body.flag("stream", false);
    }

    boolean wantsUsage() {
        return body.object("stream_options").flag("include_usage", false);
    }

    boolean wantsUsageInEveryChunk() {
        return dialect.hasVllmExtensions()
                && wantsUsage()
                && body.object("stream_options").flag("continuous_usage_stats", false);
    }

    boolean wantsTokenIds() {
        return dialect.hasVllmExtensions() && body.flag("return_token_ids", false);
    }

    boolean wantsIdsAtTheEnd() {
        return dialect == Dialect.SGLANG && chat && body.flag("return_output_ids_in_sglext", false);
    }

    /** How many alternatives to give beside each token's log-probability, or {@link #NONE} for neither. */
    int logprobs() {
        if (dialect == Dialect.OPENAI || (dialect == Dialect.OLLAMA && !chat)) {
            return NONE;
        }
        if (dialect == Dialect.LLAMA_CPP) {
            int asked = body.integer(!chat && body.has("logprobs") ? "logprobs" : "n_probs", 0, 0);
            int count = chat && body.flag("logprobs", false) ? body.integer("top_logprobs", 0, MOST_LOGPROBS) : asked;
            return count == 0 ? NONE : count;
        }
        if (chat) {
            return body.flag("logprobs", false) ? alternatives("top_logprobs", 0) : NONE;
        }
        return alternatives("logprobs", NONE);
    }

    /** Like {@link #logprobs}, for the prompt's tokens. */
    int promptLogprobs() {
        return dialect == Dialect.VLLM ? alternatives("prompt_logprobs", NONE) : NONE;
    }

    private void checkSupported() {
        if (body.integer("n", 1, 1) != 1) {
            throw Refusal.badRequest("the simulator gives one choice a request: leave 'n' at 1");
        }
        if (dialect == Dialect.OLLAMA && !chat && !body.isText("prompt")) {
            throw Refusal.badRequest("'prompt' must be a string");
        }
        if (streamed() && promptLogprobs() != NONE) {
            throw Refusal.badRequest("`prompt_logprobs` are not available when `stream=True`.");
        }
        if (dialect == Dialect.LLAMA_CPP && hasTools() && streamed() && body.flag("logprobs", false)) {
            throw Refusal.badRequest("logprobs is not supported with tools + stream");
        }
        if (dialect == Dialect.SGLANG && chat && streamed() && wantsTokenIds()) {
            throw Refusal.badRequest("return_token_ids is not supported with streaming on /v1/chat/completions");
        }
    }

    private int maxTokens(int otherwise) {
        if (chat && dialect != Dialect.OLLAMA && body.has("max_completion_tokens")) {
            return body.integer("max_completion_tokens", 1, otherwise);
        }
        return body.integer("max_tokens", 1, otherwise);
    }

    private int minTokens() {
        return switch (dialect) {
            case VLLM, SGLANG -> Requests.minTokens(body, "min_tokens");
            case LLAMA_CPP, OPENAI -> body.flag("ignore_eos", false) ? Job.IGNORE_END : 0;
            case OLLAMA -> 0;
        };
    }

    private @Nullable String cacheSalt() {
        return switch (dialect) {
            case VLLM, SGLANG -> promptLogprobs() == NONE ? body.text("cache_salt", "") : null;
            case LLAMA_CPP -> body.flag("cache_prompt", true) ? "" : null;
            case OLLAMA, OPENAI -> "";
        };
    }

    private int alternatives(String name, int otherwise) {
        int count = body.integer(name, 0, otherwise);
        if (count > MOST_LOGPROBS) {
            throw Refusal.badRequest("'" + name + "' must be at most " + MOST_LOGPROBS + ", not " + count);
        }
        return count;
    }
}
