package dev.paceproof.checks.coverage;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.trial.CoveragePart;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Requests of the coverage pass that carry the same options and are sent together.
 *
 * @param slots how many are in flight at once
 */
public record CoverageStep(
        CoveragePart part, String name, RequestOptions options, List<Question> questions, int slots) {
    /** The prompt's tokens are an estimate, which includes the template. */
    public record Question(Prompt prompt, int promptTokens, int maxTokens) {}

    public RequestPlan plan(long firstIndex) {
        return new ListPlan(
                IntStream.range(0, questions.size())
                        .mapToObj(i -> new PlannedRequest(
                                firstIndex + i,
                                part.tier(name),
                                questions.get(i).prompt(),
                                questions.get(i).maxTokens(),
                                null,
                                null))
                        .toList(),
                slots,
                part == CoveragePart.PREFIX_CACHE);
    }

    /** The most tokens that the step holds in the engine at once. */
    int contextTokens() {
        return questions.stream()
                .map(question -> question.promptTokens() + question.maxTokens())
                .sorted(Comparator.reverseOrder())
                .limit(slots)
                .reduce(0, Integer::sum);
    }
}
