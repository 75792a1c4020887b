package dev.paceproof.judge.search;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.AddedSide;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.SideFailure;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A search's single launches, each held to the baseline's first, which had the same prompts. */
record Screens(TrialEvidence evidence, RuleSet rules) {
    /** The screens of one side that ran to their end undisturbed. */
    List<Attempt> timed(String side) {
        return evidence.closed(Purpose.SCREEN).stream()
                .filter(attempt ->
                        attempt.launch(side).filter(LaunchPair::sound).isPresent())
                .toList();
    }

    /** The primary metric of each, at the work of the baseline's first. One that could not be measured is left out. */
    List<Double> figures(String side) {
        TrialSpec two = evidence.spec()
                .withSides(List.of(
                        evidence.spec().sides().getFirst(), evidence.spec().side(side)));
        return timed(Side.BASELINE).stream()
                .limit(1)
                .flatMap(first -> timed(side).stream()
                        .flatMap(own -> rules
                                .timing()
                                .times(
                                        new LaunchPair(
                                                own.block(),
                                                Side.BASELINE,
                                                first.launch(Side.BASELINE).orElseThrow(),
                                                own.launch(side).orElseThrow()),
                                        evidence.spec().policy().primaryMetric(),
                                        two)
                                .stream()))
                .map(PairTimes::candidate)
                .toList();
    }

    /** Its gates. Only its first screen and those that failed are judged, since the same prompts twice are no new evidence. */
    Judgement judge(String side) {
        List<Attempt> firsts = Stream.of(Side.BASELINE, side)
                .flatMap(each -> timed(each).stream().limit(1))
                .toList();
        List<Attempt> kept = evidence.attempts().stream()
                .filter(attempt -> firsts.stream()
                                .anyMatch(
                                        first -> first.block() == attempt.block() && first.number() == attempt.number())
                        || attempt.launches().stream()
                                .anyMatch(launch -> launch.isFor(Purpose.SCORING)
                                        || (launch.isFor(Purpose.SCREEN)
                                                && launch.record().failure() != null
                                                && (launch.side().equals(side)
                                                        || launch.side().equals(Side.BASELINE)))))
                .toList();
        return Duel.judge(evidence, kept, rules, rules.stopping(), Side.BASELINE, side);
    }

    /** Why nothing can be held to the baseline. */
    Optional<Finding> baselineFailure() {
        Optional<Finding> failed = SideFailure.allOf(evidence, Side.BASELINE).stream()
                .filter(failure -> !failure.repeated())
                .findFirst()
                .map(failure -> new Finding(
                        Code.BASELINE_FAILED,
                        "The baseline " + failure.failure().message() + "."));
        return failed.or(() -> Optional.of(
                        new Finding(
                                Code.METRIC_NOT_MEASURED,
                                Json.word(evidence.spec().policy().primaryMetric())
                                        + " could not be measured on the baseline. Choose another primary_metric, or looser ceilings."))
                .filter(_ -> !timed(Side.BASELINE).isEmpty()
                        && figures(Side.BASELINE).isEmpty()));
    }

    /** What puts a side out on its screen alone. */
    record Fault(Verdict verdict, List<Finding> reasons) {}

    Optional<Fault> fault(String side, Judgement judgement) {
        Optional<String> unavailable =
                Optional.ofNullable(evidence.identity().added().get(side)).map(AddedSide::unavailable);
        if (unavailable.isPresent()) {
            return Optional.of(new Fault(
                    Verdict.INCORRECT,
                    List.of(new Finding(
                            Code.BUILD_FAILED,
                            unavailable.get().lines().findFirst().orElse("")))));
        }
        // A launch from another hour may have been asked on other terms. Fresh pairs settle that.
        List<Finding> failed = judgement.failed().stream()
                .filter(finding -> finding.code() != Code.SAME_REQUESTS_FAILED)
                .toList();
        if (!failed.isEmpty()) {
            return Optional.of(new Fault(Verdict.INCORRECT, failed));
        }
        if (!judgement.invalid().isEmpty()) {
            return Optional.of(new Fault(Verdict.INVALID, judgement.invalid()));
        }
        return judgement
                .brokenCeilings()
                .map(broken -> new Fault(Verdict.OVER_BUDGET, List.of(broken)))
                .or(() -> Optional.of(
                                evidence.spec().policy().primaryMetric() == Policy.PrimaryMetric.GOODPUT
                                        ? new Fault(
                                                Verdict.OVER_BUDGET,
                                                List.of(new Finding(
                                                        Code.CEILING_BROKEN, "It kept the ceilings at no load.")))
                                        : new Fault(
                                                Verdict.INVALID,
                                                List.of(new Finding(
                                                        Code.METRIC_NOT_MEASURED,
                                                        "Its primary metric could not be measured."))))
                        .filter(_ -> !timed(side).isEmpty() && figures(side).isEmpty()));
    }
}
