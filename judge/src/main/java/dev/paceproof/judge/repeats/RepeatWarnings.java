package dev.paceproof.judge.repeats;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Disturbance;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.SecondChances;
import dev.paceproof.judge.verdict.DisturbedBlock;
import dev.paceproof.judge.verdict.SideFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Names every flake and every disturbed block of a trial. */
public final class RepeatWarnings {
    private RepeatWarnings() {}

    static List<String> allOf(TrialEvidence evidence) {
        List<String> warnings = new ArrayList<>();
        SideFailure.flakesOf(evidence).forEach(flake -> warnings.add(of(flake)));
        List<DisturbedBlock> disturbed = DisturbedBlock.allOf(evidence);
        disturbed.stream().filter(DisturbedBlock::setAside).forEach(block -> warnings.add(of(block)));
        List<DisturbedBlock> kept =
                disturbed.stream().filter(block -> !block.setAside()).toList();
        if (kept.size() == 1) {
            warnings.add(of(kept.getFirst()));
        } else if (!kept.isEmpty()) {
            warnings.add("Blocks "
                    + kept.stream()
                            .map(block -> Integer.toString(block.block()))
                            .collect(Collectors.joining(", "))
                    + " were disturbed and not repeated; max_repeats bounds the repeats. In the first, "
                    + causes(kept.getFirst()) + ".");
        }

        return warnings;
    }

    public static String of(SideFailure flake) {
        boolean start = Flakes.isStart(flake.failure());
        return "In block " + flake.block() + ", " + who(flake.side())
                + (start
                        ? " failed to start, and was started again"
                        : " failed after its start, and the block was repeated")
                + ". It " + flake.failure().message() + ".";
    }

    public static String of(DisturbedBlock block) {
        return "Block " + block.block() + " was disturbed"
                + (block.setAside() ? ", so its times were set aside for a repeat: " : " and not repeated: ")
                + causes(block) + ".";
    }

    /** Why a trial took more pairs than its figures seem to need. */
    public static Optional<String> ofSecondChances(List<PairTimes> pairs, Policy policy) {
        int chances = SecondChances.in(pairs);
        return chances == 0
                ? Optional.empty()
                : Optional.of("The score leaves out " + Format.counted(chances, "launch")
                        + " of the candidate that failed to start or may have disturbed the host, and could have been slow. So a pass needs at least "
                        + SecondChances.fewestPairs(pairs, policy) + " pairs.");
    }

    private static String causes(DisturbedBlock block) {
        return block.disturbances().stream().map(RepeatWarnings::cause).collect(Collectors.joining("; "));
    }

    private static String cause(Disturbance found) {
        String during = " during the timed load of " + who(found.side());
        String cores = Format.number(found.amount()) + " cores" + during + ", where " + Format.number(found.usual())
                + " is usual";
        return switch (found.cause()) {
            case OTHER_PROCESSES -> "other processes took " + cores;
            case STEAL_TIME -> "the hypervisor took " + cores;
            case GPU_USERS ->
                "the GPU had " + Format.counted(Math.round(found.amount()), "other user") + during + ", where "
                        + Math.round(found.usual()) + " is usual";
            case PAUSE ->
                "Paceproof itself was paused for " + Format.duration(Math.round(1000 * found.amount())) + during;
        };
    }

    private static String who(String side) {
        return side.equals(Side.BASELINE) || side.equals(Side.CANDIDATE) ? "the " + side : Format.quoted(side);
    }
}
