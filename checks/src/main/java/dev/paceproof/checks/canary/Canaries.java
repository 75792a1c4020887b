package dev.paceproof.checks.canary;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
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
public record Canaries(List<Task> tasks) {
    /** Enough alternatives to tell a near-tie from a fault, and the most that OpenAI's API allows. */
    public static final int TOP_LOGPROBS = 20;

    /** With several slots, the round is long enough to fill them. */
    public RequestPlan plan(int repeats, int slots) {
        return new ListPlan(
                IntStream.range(0, Math.max(repeats * tasks.size(), slots))
                        .mapToObj(this::request)
                        .toList(),
                slots);
    }

    private PlannedRequest request(int index) {
        Task canary = tasks.get(index % tasks.size());
        return new PlannedRequest(index, canary.id(), Prompt.of(canary.question()), canary.maxTokens(), null, null);
    }

    public CheckOutcome grade(Phase phase, RequestRecord answer) {
        Task canary = tasks.get((int) (answer.index() % tasks.size()));
        Optional<String> fault = answer.completed()
                ? TextGrader.fault(canary.expect(), answer.text())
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
                        TextGrader.beginsRight(canary.expect(), answer.text())
                                ? Optional.empty()
                                : Optional.of("it does not begin right")));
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
