package dev.paceproof.checks.suite;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.checks.ask.Response;
import dev.paceproof.checks.ask.TaskClient;
import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.suite.Expectation;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.http.Server;
import dev.paceproof.spec.suite.TextGrader;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Grades what a task asks of the response itself. Each method gives what is wrong, or nothing for a pass. */
final class WireGrader {
    /** Tokenizing a text again moves a few tokens, and an end token has no text. */
    private static final int SLACK_TOKENS = 2;

    private static final double SLACK_SHARE = 0.15;

    private final @Nullable Tokenizer tokenizer;
    private final RequestOptions options;

    WireGrader(Server server, Capabilities engine, RequestOptions options) {
        this.tokenizer = Dialects.tokenizer(server, engine).orElse(null);
        this.options = options;
    }

    Optional<String> fault(Expectation.Wire check, Task task, PromptSizer.Sized sent, Response response)
            throws CannotRun, IOException, InterruptedException {
        RequestRecord answer = response.record();
        return switch (check) {
            case STREAM_SHAPE -> streamShape(response);
            case USAGE -> usage(task, sent, response);
            case FULL_LENGTH ->
                unless(
                        answer.outputTokens() == answer.maxTokens(),
                        "it has " + answer.outputTokens() + " tokens for a limit of " + answer.maxTokens());
            case WHOLE_PROMPT ->
                unless(
                        requireNonNullElse(answer.inputTokens(), 0) >= sent.tokens() - SLACK_TOKENS,
                        "the server read " + answer.inputTokens() + " of the prompt's " + sent.tokens() + " tokens");
            case REFUSAL -> refusal(response);
        };
    }

    static Optional<String> toolCall(Expectation.ToolCall wanted, Response response) {
        List<Response.ToolCall> calls = response.toolCalls();
        if (calls.size() != 1) {
            return Optional.of("it makes " + Format.counted(calls.size(), "tool call") + ", not one");
        }
        Response.ToolCall call = calls.getFirst();
        JsonNode arguments = wanted.arguments();
        return unless(call.name().equals(wanted.name()), "it calls " + Format.quoted(call.name()))
                .or(() -> unless(!call.id().isEmpty(), "its call has no id"))
                .or(() -> unless(
                        TextGrader.parse(call.arguments())
                                .filter(given -> arguments == null || TextGrader.sameJson(arguments, given))
                                .isPresent(),
                        "its arguments are " + Format.quoted(call.arguments())));
    }

    private static Optional<String> refusal(Response response) {
        if (response.status() / 100 == 4) {
            return unless(!response.body().isBlank(), "its HTTP " + response.status() + " has no message");
        }
        RequestRecord answer = response.record();
        return Optional.of(
                answer.completed()
                        ? "it is answered, from " + answer.inputTokens() + " tokens of the prompt, and not refused"
                        : "it is not refused with a 4xx: " + answer.error());
    }

    private static Optional<String> streamShape(Response response) {
        List<JsonNode> choices = response.events().stream()
                .map(event -> event.path("choices").path(0))
                .toList();
        List<JsonNode> fromFinish =
                choices.stream().dropWhile(choice -> !finishes(choice)).toList();
        long ids = response.events().stream()
                .map(event -> event.path("id").asString(""))
                .filter(id -> !id.isEmpty())
                .distinct()
                .count();
        return unless(!response.body().stripLeading().startsWith("{"), "it is one JSON object, not a stream")
                .or(() -> unless(response.done(), "its stream does not end with [DONE]"))
                .or(() -> unless(ids <= 1, "its events have " + ids + " different ids"))
                .or(() -> unless(
                        fromFinish.stream().filter(WireGrader::finishes).count() == 1,
                        "it does not have exactly one finish reason"))
                .or(() -> unless(
                        fromFinish.stream().skip(1).noneMatch(WireGrader::hasText), "text follows its finish reason"));
    }

    private static boolean finishes(JsonNode choice) {
        return !choice.path("finish_reason").asString("").isEmpty();
    }

    private static boolean hasText(JsonNode choice) {
        return !(choice.path("text").asString("")
                        + choice.path("delta").path("content").asString(""))
                .isEmpty();
    }

    private Optional<String> usage(Task task, PromptSizer.Sized sent, Response response)
            throws CannotRun, IOException, InterruptedException {
        JsonNode usage = response.events().reversed().stream()
                .map(event -> event.path("usage"))
                .filter(JsonNode::isObject)
                .findFirst()
                .orElse(null);
        if (usage == null) {
            return Optional.of("it has no usage");
        }
        int prompt = usage.path("prompt_tokens").asInt(-1);
        int completion = usage.path("completion_tokens").asInt(-1);
        if (usage.has("total_tokens") && usage.path("total_tokens").asInt(-1) != prompt + completion) {
            return Optional.of("its total_tokens is not the sum of the other two");
        }
        if (tokenizer == null) {
            throw new CannotRun("the server has no tokenizer route to check its usage with");
        }
        int promptIds = tokenizer.promptIds(
                        TaskClient.prompt(sent.messages(), Integer.MAX_VALUE),
                        options.forCheck(false, 0, task.request()))
                .length;
        int textIds = tokenizer.tokenize(response.record().output()).length;
        return unless(
                        prompt == promptIds,
                        "its usage says " + prompt + " prompt tokens, and the tokenizer " + promptIds)
                .or(() -> unless(
                        Math.abs(completion - textIds) <= SLACK_TOKENS + SLACK_SHARE * textIds,
                        "its usage says " + completion + " output tokens, and the tokenizer " + textIds));
    }

    static Optional<String> unless(boolean holds, String fault) {
        return holds ? Optional.empty() : Optional.of(fault);
    }
}
