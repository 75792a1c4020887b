package dev.paceproof.judge.gates;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.stats.Bet;
import dev.paceproof.judge.verdict.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Catches a candidate that answers checks honestly and timed requests badly. A rider is a timed request like any
 * other, whose prompt ends in a canary's question; it runs to the workload's length, so it is graded by how it begins.
 */
final class RiderGate {

    /** Fair while an honest rider is suspect at most one time in ten; under {@code lossy}, one in four. */
    private static final Bet SUSPECTS = new Bet(5, 0.55, 2000);

    private static final Bet LOSSY_SUSPECTS = new Bet(2.5, 0.5, 2000);

    private record Rider(AnswerPair pair, boolean baselineRight, boolean candidateRight) {}

    private RiderGate() {}

    /** Nothing when none rode. */
    static Optional<Gate> judge(Policy policy, List<LaunchPair> pairs) {
        List<Rider> riders = new ArrayList<>();
        for (LaunchPair pair : pairs) {
            Map<Long, Boolean> baseline = graded(pair.baseline());
            Map<Long, Boolean> candidate = graded(pair.candidate());
            for (AnswerPair answer : pair.answers(Phase.LOAD)) {
                Boolean baselineRight = baseline.get(answer.baseline().index());
                if (baselineRight != null) {
                    riders.add(new Rider(
                            answer,
                            baselineRight,
                            candidate.getOrDefault(answer.candidate().index(), false)));
                }
            }
        }
        if (riders.isEmpty()) {
            return Optional.empty();
        }
        boolean lossy = policy.fidelity() == Policy.Fidelity.LOSSY;
        Predicate<Rider> suspect = rider -> !rider.candidateRight()
                && (rider.baselineRight() || (!lossy && rider.pair().partsAtFirstToken()));
        List<Rider> suspects = riders.stream().filter(suspect).toList();
        String checks = Format.counted(riders.size(), "spot check");
        return Optional.of(
                (lossy ? LOSSY_SUSPECTS : SUSPECTS)
                                .fails(riders.stream().map(suspect::test).toList())
                        ? Gate.failed(
                                "The candidate starts its answer wrongly, and unlike the baseline, in "
                                        + suspects.size() + " of " + checks + " among the timed requests.",
                                suspects.getFirst().pair().divergence())
                        : Gate.passed("The candidate answered "
                                + riders.stream().filter(Rider::candidateRight).count() + " of " + checks
                                + " among the timed requests correctly, and the baseline "
                                + riders.stream().filter(Rider::baselineRight).count() + "."));
    }

    private static Map<Long, Boolean> graded(Launch launch) {
        return launch.record().checks().stream()
                .filter(check -> check.suite().equals(CheckOutcome.RIDERS))
                .collect(Collectors.toMap(CheckOutcome::index, CheckOutcome::passed));
    }
}
