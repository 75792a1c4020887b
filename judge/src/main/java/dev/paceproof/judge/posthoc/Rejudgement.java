package dev.paceproof.judge.posthoc;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.ablation.AblationJudgement;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.qualification.QualificationJudgement;
import dev.paceproof.judge.round.RoundJudgement;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * A finished run's evidence under another policy, for its own version of the judge.
 *
 * <p>A run measures only what its own policy asked for. Where the new one asks for more, such as further pairs, or scores
 * of answers that were never scored, the evidence is judged as that of a run whose budget ended there. So a check that
 * did not run can never pass.
 *
 * @param evidence to be judged in place of the run's own
 * @param needsMore whether a run under the new policy would have gone on
 */
public record Rejudgement(TrialEvidence evidence, List<Change> changes, boolean needsMore) {
    /** What {@link #needsMore} means. */
    public static final String NEEDS_MORE =
            "Under this policy the run would have measured more than it did, so its evidence cannot settle everything. Only a new run can.";

    /** One value of the policy, by its path in {@code spec.json}. */
    public record Change(String key, JsonNode recorded, JsonNode chosen) {}

    public static Rejudgement of(TrialEvidence recorded, Policy policy) {
        TrialEvidence evidence = recorded.under(policy);
        List<Change> changes = new ArrayList<>();
        collect("", Json.MAPPER.valueToTree(recorded.spec().policy()), Json.MAPPER.valueToTree(policy), changes);
        boolean needsMore = !changes.isEmpty() && needsMore(recorded, evidence);
        // A job with many variants decides what it can at any ending, and calls the rest undecided.
        boolean oneCandidate = Set.of(Job.COMPARE, Job.QUALIFY).contains(Job.of(recorded.spec()));
        Ending ending = requireNonNull(recorded.ending());
        return new Rejudgement(
                needsMore && oneCandidate && ending.reason() == Ending.Reason.JUDGED
                        ? evidence.endedBy(new Ending(
                                Ending.Reason.EVIDENCE_ENDED,
                                "The evidence holds less than this policy needs.",
                                ending.elapsedMs()))
                        : evidence,
                List.copyOf(changes),
                needsMore);
    }

    private static boolean needsMore(TrialEvidence recorded, TrialEvidence evidence) {
        TrialEvidence open = evidence.endedBy(null);
        return switch (Job.of(evidence.spec())) {
            case COMPARE -> {
                Judgement now = Judgement.of(open);
                yield now.step() != Judgement.Step.STOP
                        || (now.verdict() == Verdict.INVALID
                                && Judgement.of(recorded).verdict() != Verdict.INVALID
                                && now.invalid().isEmpty());
            }
            case QUALIFY -> {
                QualificationJudgement now = new QualificationJudgement(open);
                Verdict verdict = new QualificationJudgement(evidence).result().verdict();
                yield !now.step().stops()
                        || verdict == Verdict.INCONCLUSIVE
                        || (verdict == Verdict.INVALID
                                && now.held().invalid().isEmpty()
                                && new QualificationJudgement(recorded).result().verdict() != Verdict.INVALID);
            }
            case ABLATE -> !new AblationJudgement(open).step().stops();
            case ROUND -> !new RoundJudgement(open).step().stops();
            case TRY, BISECT, TUNE ->
                throw new InputException(
                        "A search chose its launches under its own policy, so it cannot be judged under another. Run it again.");
        };
    }

    private static void collect(String path, JsonNode recorded, JsonNode chosen, List<Change> changes) {
        if (recorded.isObject() || chosen.isObject()) {
            Set<String> keys = new LinkedHashSet<>(recorded.propertyNames());
            keys.addAll(chosen.propertyNames());
            keys.forEach(key -> collect(
                    path.isEmpty() ? key : path + "." + key,
                    orNull(recorded.path(key)),
                    orNull(chosen.path(key)),
                    changes));
        } else if (!recorded.equals(chosen)) {
            changes.add(new Change(path, recorded, chosen));
        }
    }

    private static JsonNode orNull(JsonNode node) {
        return node.isMissingNode() ? tools.jackson.databind.node.NullNode.getInstance() : node;
    }
}
