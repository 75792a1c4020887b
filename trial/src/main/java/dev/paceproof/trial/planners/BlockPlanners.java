package dev.paceproof.trial.planners;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.SpeedEstimate;
import dev.paceproof.trial.loop.BlockPlanner;
import java.util.List;

/** Finds the block planner of a run's job. */
public final class BlockPlanners {
    private BlockPlanners() {}

    /** It plans by the version of the judge that the run began with. */
    public static BlockPlanner of(TrialEvidence evidence, RuleSets versions) {
        RuleSet rules = versions.of(evidence);
        return switch (Job.ofKind(evidence.header().kind()).orElseThrow()) {
            case COMPARE -> new ComparePlanner(evidence, rules);
            case ABLATE -> AblationPlanner.ofAblation(evidence, rules);
            case ROUND -> AblationPlanner.ofRound(evidence, rules);
            case QUALIFY -> new QualificationPlanner(evidence, rules);
            case TRY, BISECT, TUNE -> new SearchPlanner(evidence, rules);
        };
    }

    static List<AnswerPair> unscored(TrialEvidence twoSides, RuleSet rules) {
        return rules.gates().sample(twoSides, LaunchPair.allOf(twoSides)).unscored();
    }

    /** The mean time of one launch in the blocks of a purpose, or else in all; zero before the first. */
    static long launchMs(TrialEvidence evidence, Purpose purpose) {
        List<BlockRecord> alike = evidence.closed(purpose).stream()
                .map(attempt -> requireNonNull(attempt.closing()))
                .toList();
        return (long) (alike.isEmpty() ? evidence.closedBlocks() : alike)
                .stream()
                        .mapToLong(block -> block.durationMs() / block.order().size())
                        .average()
                        .orElse(0);
    }

    static BlockPlanner.End outOfTime(String what, long neededMs, long leftMs) {
        return new BlockPlanner.End(
                Ending.Reason.TIME_BUDGET,
                leftMs <= 0
                        ? "The time budget ended."
                        : "The time budget ended: " + what + " needs about " + Format.duration(neededMs) + ", and "
                                + Format.duration(leftMs) + " were left.");
    }

    /** Such as "9.1% (5.2% to 12.8%)". */
    static String score(Judgement judgement, int rivals) {
        SpeedEstimate speed = judgement.rules().stopping().estimate(judgement.times(), rivals);
        return Format.percent(speed.score())
                + speed.interval()
                        .map(interval -> " (" + Format.interval(PairTimes.scores(interval)) + ")")
                        .orElse("");
    }
}
