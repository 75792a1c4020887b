package dev.paceproof.checks.suite;

import static java.util.Objects.requireNonNull;

import dev.paceproof.checks.ask.Response;
import dev.paceproof.checks.ask.TaskClient;
import dev.paceproof.engine.sandbox.PythonSandbox;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.suite.Expectation;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.text.CodeFence;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.load.http.Server;
import dev.paceproof.spec.suite.TextGrader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks and grades tasks, one at a time. Each runs whatever became of the others, so long as the server still answers. */
public final class TaskRunner {
    /** A server that hangs would otherwise cost a whole timeout for every task. */
    private static final int MOST_LOST_IN_A_ROW = 2;

    /** The request is null when none was graded. */
    public record Result(CheckOutcome outcome, @Nullable RequestRecord request) {}

    private final TaskClient client;
    private final PromptSizer sizer;
    private final WireGrader wire;
    private final int topLogprobs;
    private final @Nullable PythonSandbox sandbox;
    private final Thinking thinking;

    /** What a task's length limit gains, beyond the {@code reasoning_tokens} that it already has. */
    private final int roomTokens;

    private final boolean learnsLimits;
    private long asked;
    private int lostInARow;

    /** Log-probabilities are asked for with the tasks that depend on the model. With no sandbox, code does not run. */
    public TaskRunner(
            Server server,
            Capabilities engine,
            Workload workload,
            Checks checks,
            int topLogprobs,
            @Nullable PythonSandbox sandbox) {
        thinking = Thinking.of(engine);
        roomTokens = checks.reasoningTokens() > 0 ? 0 : thinking.briefLimit(0);
        learnsLimits = engine.terms() != null;
        client = new TaskClient(server, engine, workload);
        sizer = new PromptSizer(server, engine, workload, client, checks.contextTokens());
        wire = new WireGrader(server, engine, workload.request());
        this.topLogprobs = topLogprobs;
        this.sandbox = sandbox;
    }

    public Result run(Suite suite, Task task) throws InterruptedException {
        RequestRecord request = null;
        CheckOutcome.Status status;
        String detail;
        try {
            requireMeans(task);
            Task.Size size = task.size();
            PromptSizer.Sized prompt =
                    size == null ? new PromptSizer.Sized(task.messages(), 0) : sizer.size(task, size);
            for (int i = 0; i < task.disconnects(); i++) {
                client.abandon(task, prompt.messages());
            }
            Response response = ask(task, prompt);
            String refusal = response.record().error();
            if (learnsLimits
                    && size != null
                    && refusal != null
                    && !task.expect().wire().contains(Expectation.Wire.REFUSAL)
                    && sizer.learnsLimit(refusal)) {
                prompt = sizer.size(task, size);
                response = ask(task, prompt);
            }
            lostInARow = response.lost() ? lostInARow + 1 : 0;
            request = response.record();
            Optional<String> fault = fault(task, prompt, response);
            if (fault.isPresent()
                    && request.completed()
                    && !thinking.answers()
                    && thinking.endedInReasoning(request)
                    && readsAnswer(task.expect())) {
                throw new CannotRun(Thinking.NEVER_ANSWERS);
            }
            status = fault.isEmpty() ? CheckOutcome.Status.PASSED : CheckOutcome.Status.FAILED;
            detail = fault.orElse("");
        } catch (CannotRun e) {
            status = CheckOutcome.Status.NOT_RUN;
            detail = String.valueOf(e.getMessage());
        } catch (IOException e) {
            status = CheckOutcome.Status.FAILED;
            detail = String.valueOf(e.getMessage());
        }
        return new Result(
                new CheckOutcome(
                        suite.name(),
                        task.id(),
                        request == null ? null : Phase.SUITES,
                        request == null ? 0 : request.index(),
                        status,
                        detail),
                request);
    }

    private Response ask(Task task, PromptSizer.Sized prompt) throws InterruptedException {
        Task.Size size = task.size();
        // A task that tests a length or the context keeps its own limit.
        boolean lengthMatters =
                task.expect().wire().contains(Expectation.Wire.FULL_LENGTH) || (size != null && size.fromContext());
        return client.ask(
                asked++,
                task,
                prompt.messages(),
                task.maxTokens() + (lengthMatters ? 0 : roomTokens),
                task.skill() ? topLogprobs : 0);
    }

    /** Whether passing needs more than the shape of a response. */
    private static boolean readsAnswer(Expectation expect) {
        return expect.wire().isEmpty() || expect.toolCall() != null;
    }

    private void requireMeans(Task task) throws CannotRun {
        if (lostInARow >= MOST_LOST_IN_A_ROW) {
            throw new CannotRun("the server had stopped answering");
        }
        if (task.expect().assertions() != null && sandbox == null) {
            throw new CannotRun("there is no sandbox for its code. " + PythonSandbox.MEND.replaceAll("\\.$", ""));
        }
        if (task.request().containsKey("tools") && !client.chats()) {
            throw new CannotRun("tools need the chat API");
        }
    }

    private Optional<String> fault(Task task, PromptSizer.Sized prompt, Response response)
            throws CannotRun, IOException, InterruptedException {
        Expectation expect = task.expect();
        RequestRecord answer = response.record();
        if (!answer.completed() && !expect.wire().contains(Expectation.Wire.REFUSAL)) {
            return Optional.ofNullable(answer.error());
        }
        Expectation.ToolCall call = expect.toolCall();
        Optional<String> fault = TextGrader.fault(expect, thinking.answer(answer))
                .map(why -> why + ": " + Format.quoted(Format.shortened(thinking.answer(answer), 100)))
                .or(() -> call == null ? Optional.empty() : WireGrader.toolCall(call, response))
                .or(() -> WireGrader.unless(
                        expect.finishReasons().isEmpty()
                                || expect.finishReasons().contains(String.valueOf(answer.finishReason())),
                        "its finish reason is " + answer.finishReason()));
        for (Expectation.Wire check : expect.wire()) {
            fault = fault.isPresent() ? fault : wire.fault(check, task, prompt, response);
        }
        String assertions = expect.assertions();
        if (fault.isPresent() || assertions == null) {
            return fault;
        }
        try {
            return requireNonNull(sandbox)
                    .fault(CodeFence.removed(thinking.answer(answer)), assertions)
                    .map(why -> "its code fails: " + why);
        } catch (IOException e) {
            // It has been seen to work, so this is Paceproof's failure and no outcome of the task.
            throw new UncheckedIOException("The sandbox could not be started.", e);
        }
    }
}
