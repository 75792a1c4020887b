package dev.paceproof.trial.courses;

import static java.util.Objects.requireNonNull;

import dev.paceproof.core.pairs.AnswerPair;
import dev.paceproof.core.pairs.LaunchPair;
import dev.paceproof.core.pairs.ScoredSample;
import dev.paceproof.core.spec.Job;
import dev.paceproof.core.speed.PairTimes;
import dev.paceproof.core.stats.AnytimeInterval;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.trial.BlockRecord;
import dev.paceproof.core.trial.Ending;
import dev.paceproof.core.trial.Purpose;
import dev.paceproof.core.trial.TrialEvidence;
import dev.paceproof.trial.loop.Course;
import java.util.List;

/** Finds the course of a run's job. */
public final class Courses {
    private Courses() {}

    public static Course of(TrialEvidence evidence) {
        return switch (Job.ofKind(evidence.header().kind()).orElseThrow()) {
            case COMPARE -> new CompareCourse(evidence);
            case ABLATE -> AblationCourse.ofAblation(evidence);
            case ROUND -> AblationCourse.ofRound(evidence);
            case QUALIFY -> new QualificationCourse(evidence);
        };
    }

    static List<AnswerPair> unscored(TrialEvidence twoSides) {
        return new ScoredSample(twoSides, LaunchPair.allOf(twoSides)).unscored();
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

    static Course.End outOfTime(String what, long neededMs, long leftMs) {
        return new Course.End(
                Ending.Reason.TIME_BUDGET,
                leftMs <= 0
                        ? "The time budget ended."
                        : "The time budget ended: " + what + " needs about " + Format.duration(neededMs) + ", and "
                                + Format.duration(leftMs) + " were left.");
    }

    /** Such as "9.1% (5.2% to 12.8%)". */
    static String score(List<PairTimes> pairs, int rivals) {
        double[] ratios = PairTimes.logRatios(pairs);
        return Format.percent(PairTimes.score(AnytimeInterval.mean(ratios)))
                + AnytimeInterval.of(ratios, rivals)
                        .map(interval -> " (" + Format.interval(PairTimes.scores(interval)) + ")")
                        .orElse("");
    }
}
