package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.http.Json;
import dev.paceproof.simulator.serving.Chunk;
import dev.paceproof.simulator.serving.Chunk.Usage;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Finish;
import dev.paceproof.simulator.serving.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reply to one chat or text completion request, whole or as events. */
final class Completion {
    private static final Usage NO_USAGE = new Usage(0, 0, 0, 0, 0, 0);

    private final CompletionRequest request;
    private final Dialect dialect;
    private final Engine engine;
    private final int[] prompt;
    private final Logprobs logprobs;
    private final String model;
    private final String id;
    private final int alternatives;
    private final int promptAlternatives;
    private final boolean usageAtTheEnd;
    private final boolean usageInEveryChunk;
    private final boolean tokenIds;
    private final long createdSeconds = System.currentTimeMillis() / 1_000;
    private final AnswerParser parser;
    private final List<Integer> outputIds = new ArrayList<>();
    private final boolean idsAtTheEnd;
    private boolean opened;
    private boolean losesArguments;
    private int textOffset;

    /** Reads every option now, while a bad one can still be refused with a status. */
    Completion(CompletionRequest request, Engine engine, int[] prompt) {
        this.request = request;
        this.dialect = request.dialect();
        this.engine = engine;
        this.prompt = prompt;
        logprobs = new Logprobs(dialect, engine, request.body(), request.chat());
        model = request.body().text("model", Api.MODEL);
        id = (request.chat() ? "chatcmpl-" : "cmpl-").concat(Long.toHexString(System.nanoTime()));
        var limits = new Limits(dialect, engine.settings());
        alternatives = limits.logprobs("sample", request.logprobs());
        promptAlternatives = limits.logprobs("prompt", request.promptLogprobs());
        parser = new AnswerParser(engine.settings(), prompt, request.hasTools());
        idsAtTheEnd = request.wantsIdsAtTheEnd();
        usageAtTheEnd = request.wantsUsage();
        usageInEveryChunk = request.wantsUsageInEveryChunk();
        tokenIds = request.wantsTokenIds();
    }

    /** Ollama reports an error in a stream only by this chunk, and by what does not follow it. */
    static Json ollamaLastGasp(boolean chat) {
        Json choice = new Json().with("index", 0).with("finish_reason", null);
        choice.with(chat ? "delta" : "text", chat ? assistant("") : "");
        return new Json().with("object", chunkType(chat)).with("choices", List.of(choice));
    }

    /** Plants a parser that gives every tool call the arguments {@code {}}. */
    void loseArguments() {
        losesArguments = true;
    }

    Json whole(Chunk answer) {
        AnswerParser.Parts parts = parse(answer);
        boolean hasContent = !parts.content().isEmpty() || (parts.reasoning().isEmpty() && !parser.calledTool());
        Json message = withReasoning(assistant(hasContent ? parts.content() : null), parts);
        if (parser.calledTool()) {
            message.with("tool_calls", List.of(toolCall(parts.toolName(), parts.arguments())));
        }
        Json choice = choice(answer, "message", message, answer.finish());
        Json reply = envelope(List.of(choice)).with("object", request.chat() ? "chat.completion" : "text_completion");
        describePrompt(request.chat() ? reply : choice);
        return withFinalUsage(idsAtTheEnd ? withOutputIds(reply) : reply, answer.usage());
    }

    List<Json> events(Chunk chunk) {
        var events = new ArrayList<Json>();
        boolean first = !opened;
        opened = true;
        if (first && request.chat() && dialect != Dialect.OLLAMA) {
            events.add(roleEvent(chunk.usage()));
        }
        boolean finishApart = dialect != Dialect.VLLM && (dialect != Dialect.SGLANG || request.chat());
        AnswerParser.Parts parts = parse(chunk);
        if (!parts.toolName().isEmpty()) {
            Json opening = new Json().with("tool_calls", List.of(toolCall(parts.toolName(), "")));
            events.add(event(new Json().with("index", 0).with("delta", opening), chunk.usage()));
        }
        Json choice = choice(chunk, "delta", delta(parts), finishApart ? null : chunk.finish());
        if (first && !request.chat()) {
            describePrompt(choice);
        }
        if (!logprobs.sendsNothingFor(chunk)) {
            events.add(event(choice, chunk.usage()));
        }
        if (chunk.finish() == null) {
            return events;
        }
        if (finishApart) {
            var nothing = new Chunk(List.of(), "", chunk.usage(), chunk.finish());
            events.add(event(choice(nothing, "delta", new Json(), chunk.finish()), chunk.usage()));
        }
        if (idsAtTheEnd) {
            events.add(withOutputIds(envelope(List.of())));
        }
        if (dialect == Dialect.LLAMA_CPP && !request.chat()) {
            withFinalUsage(events.getLast(), chunk.usage());
        } else if (usageAtTheEnd) {
            events.add(withFinalUsage(envelope(List.of()), chunk.usage()));
        } else if (dialect == Dialect.LLAMA_CPP) {
            events.getLast().with("timings", LlamaRoutes.timings(chunk.usage()));
        }
        return events;
    }

    private AnswerParser.Parts parse(Chunk chunk) {
        if (idsAtTheEnd) {
            for (Step step : chunk.steps()) {
                outputIds.add(step.token());
            }
        }
        if (!request.chat()) {
            return new AnswerParser.Parts("", chunk.text(), "", "");
        }
        AnswerParser.Parts parts = parser.parse(chunk.text(), chunk.finish() != null);
        return losesArguments
                ? new AnswerParser.Parts(
                        parts.reasoning(),
                        parts.content(),
                        parts.toolName(),
                        parts.toolName().isEmpty() ? "" : "{}")
                : parts;
    }

    private Json delta(AnswerParser.Parts parts) {
        var delta = new Json();
        if (!parts.content().isEmpty() || (parts.reasoning().isEmpty() && !parser.calledTool())) {
            delta = dialect == Dialect.OLLAMA ? assistant(parts.content()) : delta.with("content", parts.content());
        }
        if (parser.calledTool()) {
            Json arguments = new Json().with("arguments", parts.arguments());
            delta.with("tool_calls", List.of(new Json().with("index", 0).with("function", arguments)));
        }
        return withReasoning(delta, parts);
    }

    private Json withReasoning(Json message, AnswerParser.Parts parts) {
        return parts.reasoning().isEmpty() ? message : message.with(dialect.reasoningField(), parts.reasoning());
    }

    private Json withOutputIds(Json reply) {
        return reply.with("sglext", new Json().with("output_ids", List.of(outputIds)));
    }

    private Json toolCall(String name, String arguments) {
        return new Json()
                .with("index", 0)
                .with("id", "call-" + id)
                .with("type", "function")
                .with("function", new Json().with("name", name).with("arguments", arguments));
    }

    private Json roleEvent(Usage usage) {
        Json delta = assistant(dialect == Dialect.LLAMA_CPP ? null : "");
        Json choice = new Json().with("index", 0).with("delta", delta).with("finish_reason", null);
        Json event = event(choice, new Usage(usage.promptTokens(), usage.cachedTokens(), 0, 0, 0, 0));
        describePrompt(event);
        return event;
    }

    private Json choice(Chunk chunk, String messageField, Json message, @Nullable Finish finish) {
        Json choice = new Json().with("index", 0);
        choice.with(request.chat() ? messageField : "text", request.chat() ? message : chunk.text());
        choice.with("logprobs", logprobsOf(chunk));
        choice.with(
                "finish_reason",
                finish == null
                        ? null
                        : finish == Finish.LENGTH ? "length" : parser.calledTool() ? "tool_calls" : "stop");
        textOffset += chunk.text().length();
        return tokenIds ? choice.with("token_ids", chunk.tokens()) : choice;
    }

    private @Nullable Json logprobsOf(Chunk chunk) {
        if (alternatives == CompletionRequest.NONE || chunk.steps().isEmpty()) {
            return null;
        }
        return request.chat() || dialect == Dialect.LLAMA_CPP
                ? new Json().with("content", logprobs.entries(chunk.steps(), alternatives))
                : logprobs.arrays(chunk.steps(), alternatives, textOffset);
    }

    private void describePrompt(Json target) {
        if (tokenIds) {
            target.with("prompt_token_ids", prompt);
        }
        if (promptAlternatives != CompletionRequest.NONE) {
            target.with("prompt_logprobs", logprobs.byId(engine.score(prompt, 1), promptAlternatives));
        }
    }

    private Json event(Json choice, Usage usage) {
        Json event = envelope(List.of(choice));
        if (usageInEveryChunk) {
            event.with("usage", counts(usage));
        } else if (dialect == Dialect.OLLAMA && !request.chat() && usageAtTheEnd) {
            event.with("usage", counts(NO_USAGE));
        }
        return event;
    }

    private Json envelope(List<Json> choices) {
        Json envelope = new Json()
                .with("id", id)
                .with("object", chunkType(request.chat()))
                .with("created", createdSeconds)
                .with("model", model)
                .with("choices", choices);
        return switch (dialect) {
            case LLAMA_CPP -> envelope.with("system_fingerprint", LlamaRoutes.BUILD);
            case OLLAMA -> envelope.with("system_fingerprint", "fp_ollama");
            case VLLM, SGLANG, OPENAI -> envelope;
        };
    }

    private Json withFinalUsage(Json reply, Usage usage) {
        Json counts = counts(usage);
        if (dialect != Dialect.OLLAMA) {
            counts.with("prompt_tokens_details", new Json().with("cached_tokens", usage.cachedTokens()));
        }
        reply.with("usage", counts);
        return dialect == Dialect.LLAMA_CPP ? reply.with("timings", LlamaRoutes.timings(usage)) : reply;
    }

    private static Json counts(Usage usage) {
        return new Json()
                .with("prompt_tokens", usage.promptTokens())
                .with("completion_tokens", usage.outputTokens())
                .with("total_tokens", usage.promptTokens() + usage.outputTokens());
    }

    private static Json assistant(@Nullable String content) {
        return new Json().with("role", "assistant").with("content", content);
    }

    private static String chunkType(boolean chat) {
        return chat ? "chat.completion.chunk" : "text_completion";
    }
}
