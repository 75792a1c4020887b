package dev.paceproof.checks.canary;

import dev.paceproof.checks.ask.SharedContext;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.spec.suite.TextGrader;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Plans and grades the canaries, in rounds of their own and as riders among the timed requests. */
public final class Canaries {
    /** Enough alternatives to tell a near-tie from a fault, and the most that OpenAI's API allows. */
    public static final int TOP_LOGPROBS = 20;

    private final List<Task> tasks;
    private final Thinking thinking;
    private final int roomTokens;

    public Canaries(Checks checks, Thinking thinking) {
        this.tasks = checks.canaries();
        this.thinking = thinking;
        this.roomTokens = checks.reasoningTokens() > 0 ? 0 : thinking.roomTokens();
    }

    /** Thinking stays on wherever it ends by itself, or nothing would look at an answer that follows real reasoning. */
    public RequestOptions options(RequestOptions greedy) {
        return thinking.finishes() ? greedy : thinking.brief(greedy);
    }

    /** With several slots, the round is long enough to fill them. */
    public RequestPlan plan(int repeats, int slots, Capabilities engine) {
        int longest = tasks.stream().mapToInt(Task::maxTokens).max().orElse(0) + roomTokens;
        return new ListPlan(
                IntStream.range(0, Math.max(repeats * tasks.size(), slots))
                        .mapToObj(this::request)
                        .toList(),
                thinking.thinks() ? SharedContext.slots(engine, slots, longest) : slots);
    }

    private PlannedRequest request(int index) {
        Task canary = tasks.get(index % tasks.size());
        return new PlannedRequest(
                index, canary.id(), Prompt.of(canary.question()), canary.maxTokens() + roomTokens, null, null);
    }

    public CheckOutcome grade(Phase phase, RequestRecord answer) {
        Task canary = tasks.get((int) (answer.index() % tasks.size()));
        if (answer.completed() && !thinking.answers() && thinking.endedInReasoning(answer)) {
            return new CheckOutcome(
                    CheckOutcome.CANARIES,
                    canary.id(),
                    phase,
                    answer.index(),
                    CheckOutcome.Status.NOT_RUN,
                    Thinking.NEVER_ANSWERS);
        }
        Optional<String> fault = answer.completed()
                ? TextGrader.fault(canary.expect(), thinking.answer(answer))
                : Optional.ofNullable(answer.error());
        return outcome(CheckOutcome.CANARIES, canary, phase, answer, fault);
    }

    /** Nothing for a timed request that carries no canary. */
    public Optional<CheckOutcome> gradeRider(RequestRecord answer) {
        String prompt = answer.prompt().messages().getLast().content();
        return tasks.stream()
                .filter(canary -> prompt.endsWith(" " + canary.question()))
                .findFirst()
                .map(canary -> outcome(
                        CheckOutcome.RIDERS,
                        canary,
                        Phase.LOAD,
                        answer,
                        TextGrader.beginsRight(canary.expect(), thinking.answer(answer))
                                ? Optional.empty()
                                : Optional.of("its answer starts wrongly")));
    }

    private static CheckOutcome outcome(
            String suite, Task canary, Phase phase, RequestRecord answer, Optional<String> fault) {
        return new CheckOutcome(
                suite,
                canary.id(),
                phase,
                answer.index(),
                fault.isEmpty() ? CheckOutcome.Status.PASSED : CheckOutcome.Status.FAILED,
                fault.orElse(""));
    }
}
