package dev.paceproof.checks.protocol;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.checks.ask.OneRequest;
import dev.paceproof.core.json.Json;
import dev.paceproof.core.requests.Capabilities;
import dev.paceproof.core.requests.Prompt;
import dev.paceproof.core.requests.RequestRecord;
import dev.paceproof.core.spec.Checks;
import dev.paceproof.core.spec.RequestOptions;
import dev.paceproof.core.spec.Workload;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.trial.CheckOutcome;
import dev.paceproof.load.dialect.Tokenizer;
import dev.paceproof.load.http.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Each check runs whatever became of the others, so the total never shrinks. */
public final class ProtocolSuite {
    private static final Prompt STORY = Prompt.of("Write a long story about a lighthouse.");
    private static final int LARGEST_CONTEXT_TO_OVERFLOW = 1 << 19;

    private record Finding(CheckOutcome.Status status, String detail) {
        static Finding of(boolean passed, String detail) {
            return new Finding(passed ? CheckOutcome.Status.PASSED : CheckOutcome.Status.FAILED, detail);
        }

        static Finding notRun(String why) {
            return new Finding(CheckOutcome.Status.NOT_RUN, why);
        }
    }

    private interface Check {
        Finding run() throws IOException, InterruptedException;
    }

    private final Server server;
    private final Capabilities engine;
    private final Workload workload;

    public ProtocolSuite(Server server, Capabilities engine, Workload workload) {
        this.server = server;
        this.engine = engine;
        this.workload = workload;
    }

    public List<CheckOutcome> run() throws InterruptedException {
        return List.of(
                outcome("streamed_answer", () -> finishes(true)),
                outcome("whole_answer", () -> finishes(false)),
                outcome("length_limit", this::keepsLengthLimit),
                outcome("stop_string", this::stopsAtString),
                outcome("prompt_usage", this::countsPrompt),
                outcome("over_context", this::refusesOverContext));
    }

    private static CheckOutcome outcome(String id, Check check) throws InterruptedException {
        Finding finding;
        try {
            finding = check.run();
        } catch (IOException e) {
            finding = Finding.of(false, String.valueOf(e.getMessage()));
        }
        return new CheckOutcome(Json.word(Checks.Suite.PROTOCOL), id, null, 0, finding.status(), finding.detail());
    }

    private Finding finishes(boolean stream) throws IOException, InterruptedException {
        RequestRecord answer = completed(ask(STORY, 12, stream, Map.of()));
        return Finding.of(
                !answer.output().isEmpty() && Set.of("stop", "length").contains(String.valueOf(answer.finishReason())),
                Format.quoted(answer.output()) + ", finish reason " + answer.finishReason());
    }

    private Finding keepsLengthLimit() throws IOException, InterruptedException {
        RequestRecord answer = completed(ask(STORY, 5, true, Map.of()));
        return Finding.of(
                answer.outputTokens() == 5 && "length".equals(answer.finishReason()),
                answer.outputTokens() + " tokens for a limit of 5, finish reason " + answer.finishReason());
    }

    private Finding stopsAtString() throws IOException, InterruptedException {
        // An early word of the server's own answer, so that it comes again however the later ones are rounded.
        Optional<String> word = Pattern.compile(" \\p{L}{2,}")
                .matcher(completed(ask(STORY, 16, true, Map.of())).text())
                .results()
                .map(found -> found.group())
                .skip(1)
                .findFirst();
        if (word.isEmpty()) {
            return Finding.notRun("the answer has no word to stop at");
        }
        RequestRecord answer = completed(ask(
                STORY, 16, true, Map.of("stop", Json.MAPPER.createArrayNode().add(word.get()))));
        return Finding.of(
                !answer.text().contains(word.get()),
                "asked to stop at " + Format.quoted(word.get()) + ", it wrote " + Format.quoted(answer.text()));
    }

    private Finding countsPrompt() throws IOException, InterruptedException {
        Optional<Tokenizer> tokenizer = Tokenizer.of(server, engine);
        if (tokenizer.isEmpty()) {
            return Finding.notRun("the server has no tokenizer route");
        }
        int counted = tokenizer.get().promptIds(STORY, workload.request()).length;
        Integer reported = completed(ask(STORY, 1, true, Map.of())).inputTokens();
        return Finding.of(
                reported != null && reported == counted,
                "usage says " + reported + " prompt tokens, and the tokenizer " + counted);
    }

    private Finding refusesOverContext() throws InterruptedException {
        Integer context = engine.contextTokens();
        if (context == null || context > LARGEST_CONTEXT_TO_OVERFLOW) {
            return Finding.notRun("the context length is unknown, or above " + LARGEST_CONTEXT_TO_OVERFLOW + " tokens");
        }
        String error = ask(Prompt.of("a" + " word".repeat(context + 16)), 1, false, Map.of())
                .error();
        return Finding.of(
                error != null && error.matches("(?s).*HTTP 4\\d\\d.*"),
                requireNonNullElse(error, "a prompt longer than the context was answered"));
    }

    private RequestRecord ask(Prompt prompt, int maxTokens, boolean stream, Map<String, JsonNode> fields)
            throws InterruptedException {
        RequestOptions usual = workload.request();
        SortedMap<String, JsonNode> body = new TreeMap<>(usual.extraBody());
        body.putAll(fields);
        RequestOptions options =
                new RequestOptions(usual.api(), usual.path(), stream, 0.0, null, null, false, usual.headers(), body);
        return OneRequest.send(server, engine, options, prompt, maxTokens, Duration.ofMillis(workload.timeoutMs()));
    }

    private static RequestRecord completed(RequestRecord answer) throws IOException {
        if (!answer.completed()) {
            throw new IOException(answer.error());
        }
        return answer;
    }
}
