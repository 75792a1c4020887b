package dev.paceproof.trial.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TimeBudgetTest {
    @TempDir
    Path home;

    /** When each block of the job ends if it has all the time that it wants. */
    private List<Long> blockEndsMs(Job job) throws InterruptedException {
        FakeTrial trial = new FakeTrial(job, home.resolve("unlimited"));
        TrialEvidence evidence = trial.run();
        assertThat(evidence.ending().reason()).isEqualTo(Ending.Reason.JUDGED);
        assertThat(trial.won()).as(trial.result().toString()).isTrue();
        return evidence.closedBlocks().stream().map(BlockRecord::elapsedMs).toList();
    }

    private FakeTrial limited(Job job, long budgetMs) {
        FakeTrial trial = new FakeTrial(job, home);
        trial.planted.spec.maxTimeMs = budgetMs;
        return trial;
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY", "ROUND"})
    void anAmpleBudgetChangesNothing(Job job) throws InterruptedException {
        List<Long> endsMs = blockEndsMs(job);
        FakeTrial trial = limited(job, 2 * endsMs.getLast());

        assertThat(trial.run().closedBlocks())
                .extracting(BlockRecord::elapsedMs)
                .isEqualTo(endsMs);
        assertThat(trial.won()).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY", "ROUND"})
    void aBlockThatOutlastsTheBudgetIsCutAndDoesNotCount(Job job) throws InterruptedException {
        FakeTrial trial = limited(job, 600_000);
        trial.planted.sides().forEach(side -> side.inBlock(2, launch -> launch.slowdown = 1000));

        TrialEvidence evidence = trial.run();

        assertThat(evidence.ending())
                .isEqualTo(new Ending(Ending.Reason.TIME_BUDGET, "The time budget ended during block 2.", 600_000));
        assertThat(evidence.attempts()).extracting(Attempt::closed).containsExactly(true, false);
        assertThat(trial.won()).isFalse();
        assertThat(Thread.interrupted()).as("the alarm's interrupt is cleared").isFalse();
    }

    @Test
    void aComparisonBeginsNoPairWhenTheNextDecisionDoesNotFit() throws InterruptedException {
        long budgetMs = blockEndsMs(Job.COMPARE).get(2) + 1000;
        FakeTrial trial = limited(Job.COMPARE, budgetMs);

        TrialEvidence evidence = trial.run();

        assertThat(evidence.attempts()).hasSize(2).allMatch(Attempt::closed);
        assertThat(evidence.ending().message()).contains("the next decision needs 2 more pairs");
        assertThat(trial.verdict()).isEqualTo("inconclusive");
    }

    @ParameterizedTest
    @EnumSource(names = {"ABLATE", "ROUND"})
    void screeningStopsInTimeForTheBaselinesLastLaunch(Job job) throws InterruptedException {
        FakeTrial trial = limited(job, 4 * blockEndsMs(job).getFirst() + 100);
        // Only answers that differ from the baseline's need scoring.
        trial.planted.side(FakeTrial.SLOW).timedAnswers(answer -> answer.partAfter(10));

        TrialEvidence evidence = trial.run();

        assertThat(trial.launches()).containsExactly("1.1 baseline", "2.1 slow", "3.1 baseline");
        assertThat(evidence.attempts()).allMatch(Attempt::closed);
        assertThat(evidence.outOfTime()).isTrue();
        assertThat(trial.won()).isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"ABLATE", "ROUND"})
    void finalsStopWhenTheNextDecisionDoesNotFit(Job job) throws InterruptedException {
        FakeTrial trial = limited(job, blockEndsMs(job).get(6));

        TrialEvidence evidence = trial.run();

        assertThat(evidence.pairedOrders()).hasSize(1);
        assertThat(evidence.attempts()).allMatch(Attempt::closed);
        assertThat(evidence.ending().message()).contains("the next decision needs about");
        assertThat(trial.won()).isFalse();
    }

    @Test
    void aQualificationGivesUpFurtherPairsForItsSmokeTest() throws InterruptedException {
        FakeTrial unlimited = new FakeTrial(Job.QUALIFY, home.resolve("unlimited"));
        unlimited.challenger().takes(2).scatters(0.2);
        List<BlockRecord> blocks = unlimited.run().closedBlocks();
        assertThat(blocks.stream().filter(BlockRecord::paired)).hasSizeGreaterThan(4);
        FakeTrial trial = limited(Job.QUALIFY, blocks.get(5).elapsedMs());
        trial.challenger().takes(2).scatters(0.2);

        TrialEvidence evidence = trial.run();

        assertThat(evidence.pairedOrders()).hasSize(4);
        assertThat(evidence.closed(Purpose.SMOKE)).isNotEmpty();
        assertThat(trial.verdict()).isEqualTo("inconclusive");
    }

    @Test
    void aResumedRunIsChargedForItsClosedBlocksAndNotForThePause() throws InterruptedException {
        List<Long> endsMs = blockEndsMs(Job.COMPARE);
        FakeTrial trial = limited(Job.COMPARE, 2 * endsMs.getLast());
        trial.killAt(step -> step.plan().block() == 3 && step.phase() == Phase.CANARY_AFTER);
        trial.machine.clock.sleep(86_400_000);

        assertThat(trial.resume().closedBlocks())
                .extracting(BlockRecord::elapsedMs)
                .isEqualTo(endsMs);
        assertThat(trial.won()).isTrue();
    }
}
