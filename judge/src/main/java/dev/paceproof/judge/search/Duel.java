package dev.paceproof.judge.search;

import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.speed.StoppingRule;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The pairs of two of a search's sides, judged as the comparison that they would be by themselves. No screen is in it, so
 * the luck that got a side this far cannot carry over.
 *
 * @param purpose that of its blocks
 */
public record Duel(String reference, String subject, Purpose purpose, Judgement judgement) {
    /** Under the stopping rule given. */
    static Duel of(
            TrialEvidence all,
            RuleSet rules,
            StoppingRule stopping,
            String reference,
            String subject,
            Purpose purpose) {
        Set<String> both = Set.of(reference, subject);
        List<Attempt> own = all.attempts().stream()
                .filter(attempt -> {
                    List<Launch> launches = Stream.concat(attempt.launches().stream(), attempt.flakes().stream())
                            .toList();
                    boolean scoring = launches.stream()
                            .allMatch(launch -> launch.isFor(Purpose.SCORING)
                                    && launch.side().equals(reference));
                    return scoring
                            || (launches.stream()
                                            .allMatch(launch -> launch.isFor(purpose) && both.contains(launch.side()))
                                    && (attempt.closing() == null
                                            || attempt.closing().order().containsAll(both)));
                })
                .toList();
        return new Duel(reference, subject, purpose, judge(all, own, rules, stopping, reference, subject));
    }

    static Judgement judge(
            TrialEvidence all,
            List<Attempt> attempts,
            RuleSet rules,
            StoppingRule stopping,
            String reference,
            String subject) {
        // A search is not continued as a comparison is, so the comparison must not say how.
        Set<Procedure> procedures = rules.procedures().stream()
                .filter(procedure -> procedure != Procedure.RESUME_COMMAND)
                .collect(Collectors.toSet());
        return Judgement.of(
                new TwoSides(all.narrowedTo(all.spec().with(JobPlan.COMPARE), attempts), reference, subject).compared(),
                new RuleSet(rules.version(), stopping, rules.timing(), rules.gates(), procedures));
    }

    public boolean decided() {
        return judgement.step() == Judgement.Step.STOP;
    }

    public boolean ended(Verdict verdict) {
        return decided() && judgement.verdict() == verdict;
    }

    /** Whether the subject has been launched in it. */
    public boolean began() {
        return !judgement.evidence().launches(Side.CANDIDATE).isEmpty();
    }

    /** Whether the subject's fault is that it does not come up at all. */
    boolean neverStarted() {
        return judgement.evidence().launches(Side.CANDIDATE).stream()
                .anyMatch(launch -> launch.record().failure() != null
                        && launch.record().failure().kind() == Failure.Kind.START);
    }

    /** The answers that the reference has yet to score. */
    public List<AnswerPair> unscored() {
        return judgement.failed().isEmpty() ? judgement.sample().unscored() : List.of();
    }

    /** Why it ended as it did. */
    List<Finding> reasons() {
        CompareResult result = judgement.result();
        return IntStream.range(0, result.reasons().size())
                .mapToObj(i -> new Finding(
                        result.reasonCodes().get(i), result.reasons().get(i)))
                .toList();
    }
}
