package dev.paceproof.trial.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.gates.GateRule;
import dev.paceproof.judge.gates.GateSet;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.SpeedEstimate;
import dev.paceproof.judge.speed.StoppingRule;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A release with one more version of the judge, which lists its own stopping rule and one gate, and shares the rest. */
class JudgeVersionTest {
    private static final RuleSet FIRST = RuleSets.JUDGE_1;
    private static final int NEXT = 99;

    @TempDir
    Path home;

    /** It decides as judge 1 does, but two pairs later. */
    private record Patient(StoppingRule rule) implements StoppingRule {
        @Override
        public Optional<Verdict> look(List<PairTimes> pairs, Policy policy, boolean outOfTime, int rivals) {
            return pairs.size() < policy.minPairs() + 2 && !outOfTime
                    ? Optional.empty()
                    : rule.look(pairs, policy, outOfTime, rivals);
        }

        @Override
        public SpeedEstimate estimate(List<PairTimes> pairs, int rivals) {
            return rule.estimate(pairs, rivals);
        }

        @Override
        public OptionalInt morePairsNeeded(List<PairTimes> pairs, Policy policy) {
            return rule.morePairsNeeded(pairs, policy);
        }
    }

    private static RuleSets upgraded(StoppingRule stopping, GateSet gates) {
        return new RuleSets(List.of(FIRST, new RuleSet(NEXT, stopping, FIRST.timing(), gates, Set.of())));
    }

    private static RuleSets withAGateThatAlwaysFails() {
        return upgraded(
                FIRST.stopping(),
                FIRST.gates()
                        .with(GateRule.single(
                                GateId.OUTPUT,
                                GateRule.Need.PASS,
                                sides -> Optional.of(
                                        sides.answersUnderLoad().isEmpty()
                                                ? Gate.notRun("Nothing yet.")
                                                : Gate.failed("Planted.", null)))));
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY", "ROUND"})
    void aNewRunGetsTheLatestGates(Job job) throws InterruptedException {
        FakeTrial trial = new FakeTrial(job, home);
        trial.install(withAGateThatAlwaysFails());
        trial.run();
        assertThat(trial.won()).isFalse();
        assertThat(trial.result().required("judge_version").asInt()).isEqualTo(NEXT);
        assertThat(trial.result().findValues("reason_codes").toString()).contains("output_failed");
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY", "ROUND"})
    void aNewRunGetsTheLatestStoppingRule(Job job) throws InterruptedException {
        int before =
                new FakeTrial(job, home.resolve("before")).run().pairedOrders().size();
        FakeTrial trial = new FakeTrial(job, home);
        trial.install(upgraded(new Patient(FIRST.stopping()), FIRST.gates()));
        assertThat(trial.run().pairedOrders()).hasSizeGreaterThan(before);
        assertThat(trial.won()).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY", "ROUND"})
    void aRunThatIsResumedAfterAnUpgradeKeepsItsVersion(Job job) throws InterruptedException {
        FakeTrial trial = new FakeTrial(job, home);
        trial.killAt(step -> step.plan().block() == 3);
        trial.install(withAGateThatAlwaysFails());
        trial.resume();
        assertThat(trial.won()).isTrue();
        assertThat(trial.result().required("judge_version").asInt()).isEqualTo(1);
    }

    @Test
    void aRoundRunsUnderTheVersionThatItIsGiven() throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.ROUND, home);
        trial.install(withAGateThatAlwaysFails());
        trial.trials.run(trial.spec(), 1, null, null, "test", started -> trial.folder = started);
        assertThat(trial.won()).isTrue();
    }

    @Test
    void aReleaseThatLacksTheVersionLaunchesNothing() {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.install(upgraded(FIRST.stopping(), FIRST.gates()));
        trial.killAt(step -> step.plan().block() == 3);
        trial.machine.launches.clear();
        trial.install(new RuleSets(List.of(FIRST)));
        assertThatThrownBy(trial::resume).isInstanceOf(InputException.class).hasMessageContaining("Upgrade Paceproof");
        assertThat(trial.launches()).isEmpty();
    }
}
