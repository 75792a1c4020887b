package dev.paceproof.trial.launch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.checks.canary.Canaries;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Asks some of a launch's prompts again with log-probabilities, from which the KL divergence between the sides is measured. */
final class DamageRequests {
    private static final int PROMPTS = 24;

    /** Two answers can be compared only until they part, which is seldom later than this. */
    private static final int MOST_TOKENS = 64;

    private DamageRequests() {}

    /** Only where someone has asked for the figures. A request that fails here leaves the figure unmeasured. */
    static void send(LaunchContext context, PhaseRunner phases, LaunchRecorder recorder) throws InterruptedException {
        TrialSpec spec = context.spec();
        boolean wanted = spec.policy().untimed() || spec.policy().fidelity() == Policy.Fidelity.LOSSY;
        if (!context.rules().asks(Procedure.DAMAGE_FIGURES)
                || !wanted
                || !requireNonNull(recorder.capabilities).logprobs()) {
            return;
        }
        List<RequestRecord> asked = Stream.of(Phase.LOAD, Phase.TOP_UP)
                .flatMap(phase -> recorder.requests.getOrDefault(phase, List.of()).stream())
                .limit(PROMPTS)
                .toList();
        List<PlannedRequest> requests = IntStream.range(0, asked.size())
                .mapToObj(i -> new PlannedRequest(
                        i,
                        asked.get(i).tier(),
                        asked.get(i).prompt().withoutTemperature(),
                        Math.min(MOST_TOKENS, asked.get(i).maxTokens()),
                        null,
                        null))
                .toList();
        RequestOptions greedy = spec.workload().request().forCheck(spec.workload().request().stream(), 0, Map.of());
        int slots = requireNonNullElse(spec.workload().traffic().concurrency(), 1);
        phases.append(Phase.DAMAGE, new ListPlan(requests, slots), greedy, Canaries.TOP_LOGPROBS);
        if (recorder.launch().side().equals(spec.baselineName())) {
            // In the other order, so that each request shares its batch with others, as it would on another launch.
            phases.append(Phase.DAMAGE_REPEAT, new ListPlan(requests.reversed(), slots), greedy, Canaries.TOP_LOGPROBS);
        }
    }
}
