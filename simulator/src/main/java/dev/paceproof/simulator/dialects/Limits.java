package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.serving.Job;
import dev.paceproof.simulator.serving.Refusal;
import dev.paceproof.simulator.serving.Settings;

/** What one dialect does with a request that asks for too much, in its engine's words. */
record Limits(Dialect dialect, Settings settings) {
    private static final int TOKENS_SGLANG_RESERVES = 6;

    /** The job, with its answer cut short where the engine would do that. */
    Job fit(Job job) {
        if (!settings.language().realistic()) {
            return job;
        }
        int context = settings.contextTokens();
        int prompt = job.prompt().length;
        long total = (long) prompt + job.maxTokens();
        if (dialect == Dialect.LLAMA_CPP) {
            if (prompt >= context) {
                throw new Refusal(
                        "request (" + prompt + " tokens) exceeds the available context size (" + context
                                + " tokens), try increasing it",
                        new Refusal.Overflow(prompt, context));
            }
            return job.withMaxTokens(Math.min(job.maxTokens(), context - prompt));
        }
        if (total > context || prompt >= context) {
            throw Refusal.badRequest(pastTheContext(prompt, job.maxTokens(), total));
        }
        if (dialect != Dialect.SGLANG) {
            return job;
        }
        if (prompt > longestSglangPrompt()) {
            throw Refusal.badRequest(
                    "Input length (" + prompt + " tokens) exceeds the maximum allowed length (" + longestSglangPrompt()
                            + " tokens). " + "This model's maximum context length is " + longestSglangPrompt()
                            + " tokens on this server. " + "Use a shorter input or enable --allow-auto-truncate.");
        }
        return job.withMaxTokens(Math.min(job.maxTokens(), settings.deployment().kvPoolTokens() - prompt));
    }

    int longestSglangPrompt() {
        return Math.min(settings.contextTokens(), settings.deployment().kvPoolTokens()) - TOKENS_SGLANG_RESERVES;
    }

    /** How many alternatives are given, of those asked for. {@code whose} is "sample" or "prompt". */
    int logprobs(String whose, int asked) {
        int most = settings.deployment().mostLogprobs();
        if (asked > most && dialect != Dialect.LLAMA_CPP) {
            throw Refusal.badRequest(
                    "Requested " + whose + " logprobs of " + asked + ", which is greater than max allowed: " + most);
        }
        return Math.min(asked, most);
    }

    private String pastTheContext(int prompt, int output, long total) {
        int context = settings.contextTokens();
        if (dialect == Dialect.SGLANG) {
            return prompt >= context
                    ? "The input (" + prompt + " tokens) is longer than the model's context length (" + context
                            + " tokens)."
                    : "Requested token count exceeds the model's maximum context length of " + context
                            + " tokens. You requested a total of " + total + " tokens: " + prompt
                            + " tokens from the input messages and " + output
                            + " tokens for the completion. Please reduce the number of tokens in the input messages or the completion to fit within the limit.";
        }
        String limit = "This model's maximum context length is " + context + " tokens. However, you requested ";
        return dialect == Dialect.VLLM
                ? limit + output + " output tokens and your prompt contains " + prompt
                        + " input tokens, for a total of " + total
                        + " tokens. Please reduce the length of the input prompt or the number of requested output tokens."
                : limit + total + " tokens (" + prompt + " in the messages, " + output
                        + " in the completion). Please reduce the length of the messages or completion.";
    }
}
