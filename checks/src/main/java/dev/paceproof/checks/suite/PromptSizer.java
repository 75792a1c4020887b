package dev.paceproof.checks.suite;

import static java.util.Objects.requireNonNull;

import dev.paceproof.checks.ask.TaskClient;
import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.http.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Grows a task's filler until its prompt has the length asked for, as the server counts it. */
final class PromptSizer {
    private static final String SENTENCE = "The river runs past the old mill. ";
    private static final int MOST_TOKENS = 1 << 19;
    private static final int SENTENCES_TO_MEASURE = 4;

    /** The tokens are a prediction, which is exact where a tokenizer splits at spaces. */
    record Sized(List<JsonNode> messages, int tokens) {}

    private final Server server;
    private final Capabilities engine;
    private final Workload workload;
    private final TaskClient client;
    private final @Nullable Integer givenContext;
    private @Nullable Integer refusedAt;

    PromptSizer(
            Server server, Capabilities engine, Workload workload, TaskClient client, @Nullable Integer givenContext) {
        this.server = server;
        this.engine = engine;
        this.workload = workload;
        this.client = client;
        this.givenContext = givenContext;
    }

    /** Whether a refusal names a limit below the one that prompts were sized to. They are sized to it from then on. */
    boolean learnsLimit(String refusal) throws InterruptedException {
        Integer context = context();
        Optional<Integer> limit =
                Dialects.of(engine).lengthLimit(refusal).filter(tokens -> context != null && tokens < context);
        limit.ifPresent(tokens -> refusedAt = tokens);
        return limit.isPresent();
    }

    Sized size(Task task, Task.Size size) throws CannotRun, IOException, InterruptedException {
        Integer context = context();
        if (size.fromContext() && context == null) {
            throw new CannotRun("the server does not tell its context length; give it with --context-tokens");
        }
        boolean over = size.fromContext() && size.tokens() > 0;
        Integer told = engine.contextTokens();
        // A shorter context may be given to spare a long prefill, but only the real one can be overrun.
        int target = size.tokens() + (size.fromContext() ? requireNonNull(over && told != null ? told : context) : 0);
        if (target > MOST_TOKENS + size.tokens()) {
            throw new CannotRun("the context is above the limit of " + Format.count((long) MOST_TOKENS) + " tokens");
        }
        int bare = count(task, filled(task, size, 0));
        if (!over && (target < bare || (context != null && target + task.maxTokens() > context))) {
            throw new CannotRun("a prompt of " + target + " tokens does not suit a context of " + context);
        }
        double each = (count(task, filled(task, size, SENTENCES_TO_MEASURE)) - bare) / (double) SENTENCES_TO_MEASURE;
        if (each < 1) {
            throw new CannotRun("the server's count of a prompt does not grow with it");
        }
        int sentences =
                (int) Math.max(0, over ? Math.ceil((target - bare) / each) : Math.floor((target - bare) / each));
        return new Sized(filled(task, size, sentences), bare + (int) (sentences * each));
    }

    private @Nullable Integer context() throws InterruptedException {
        if (refusedAt != null) {
            return refusedAt;
        }
        if (givenContext != null) {
            return givenContext;
        }
        // The earlier requests have made the engine load its model.
        return Dialects.of(engine)
                .loadedContextTokens(new ModelRoutes(server, engine.model(), Duration.ofMillis(workload.timeoutMs())))
                .orElse(engine.contextTokens());
    }

    private int count(Task task, List<JsonNode> messages) throws CannotRun, IOException, InterruptedException {
        RequestRecord answer = client.ask(0, task, messages, 1, 0).record();
        if (!answer.completed()) {
            throw new IOException(answer.error());
        }
        if (answer.inputTokens() == null) {
            throw new CannotRun("the server does not count a prompt's tokens");
        }
        return answer.inputTokens();
    }

    private static List<JsonNode> filled(Task task, Task.Size size, int sentences) {
        int first = (int) Math.round(sentences * size.depth());
        String place = Pattern.quote(Task.FILLER);
        String json = Json.MAPPER
                .writeValueAsString(task.messages())
                .replaceFirst(place, SENTENCE.repeat(first))
                .replaceFirst(place, SENTENCE.repeat(sentences - first));
        return Json.MAPPER.readTree(json).valueStream().toList();
    }
}
