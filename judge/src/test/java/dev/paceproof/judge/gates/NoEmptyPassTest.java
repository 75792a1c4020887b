package dev.paceproof.judge.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.trial.CheckOutcome.Status;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.judge.verdict.Untested.Behaviour;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.testing.planted.PlantedAnswer;
import dev.paceproof.testing.planted.PlantedSpec;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Under judge 2, a pass rests on something. */
class NoEmptyPassTest {
    private final PlantedTrial trial = PlantedTrial.compare();

    NoEmptyPassTest() {
        trial.spec.judgeVersion = 2;
        trial.candidate().takes(0.8);
    }

    private static List<Behaviour> untested(List<Untested> list) {
        return list.stream().map(Untested::code).toList();
    }

    @Test
    void anHonestTrialCountsWhatEachGateExaminedAndSaysWhatItCovers() {
        CompareResult result = Judges.compare(trial);
        assertThat(result.verdict()).isEqualTo(Verdict.FASTER);
        assertThat(result.gates().values())
                .filteredOn(Gate::hasPassed)
                .isNotEmpty()
                .allMatch(gate -> gate.examined().count() > 0);
        assertThat(result.gates().get("fidelity").examined())
                .isEqualTo(new Gate.Examined(90 * PlantedSpec.TOKENS, Gate.Unit.TOKENS));
        assertThat(result.summary())
                .contains("That covers greedy answers under load (512 tokens in)")
                .contains("Not tested: ");
        assertThat(untested(result.untested()))
                .contains(Behaviour.SUITE, Behaviour.RIDERS)
                .doesNotContain(Behaviour.CANARY, Behaviour.AFTER_REASONING);
    }

    @ParameterizedTest
    @CsvSource({"1, 0, FASTER", "2, 0, INVALID", "2, 4, INVALID", "2, 5, FASTER"})
    void aScorerThatStopsEarlyPassesNothing(int judge, int scoredTokens, Verdict verdict) {
        trial.spec.judgeVersion = judge;
        trial.candidate().timedAnswers(answer -> answer.partAfter(3));
        trial.sides().forEach(side -> side.timedAnswers(answer -> answer.scoredTokens = scoredTokens));
        CompareResult result = Judges.compare(trial);
        assertThat(result.verdict()).isEqualTo(verdict);
        assertThat(result.reasonCodes().contains(Code.FIDELITY_NOT_RUN)).isEqualTo(verdict == Verdict.INVALID);
    }

    @ParameterizedTest
    @CsvSource({"9, FASTER", "4, INVALID", "1, INCORRECT"})
    void tooManySuspectsAreNoPassThoughTheBetIsNotLost(int every, Verdict verdict) {
        trial.candidate()
                .timedAnswers(
                        number -> number % every == 0,
                        answer -> answer.partAfter(3).withMargins(0, 0, 0, 1));
        assertThat(Judges.compare(trial).verdict()).isEqualTo(verdict);
    }

    @Test
    void aBaselineThatIsFarFromItsOwnAnswersExcusesNothing() {
        double[] wide =
                DoubleStream.generate(() -> 0.8).limit(PlantedSpec.TOKENS).toArray();
        trial.sides().forEach(side -> side.timedAnswers(answer -> answer.withMargins(wide)));
        trial.candidate().timedAnswers(answer -> answer.partAfter(3));
        assertThat(Judges.compare(trial).reasonCodes()).containsExactly(Code.FIDELITY_NOT_RUN);
    }

    @ParameterizedTest
    @CsvSource({"1, 0.04, INCORRECT", "2, 0.04, FASTER", "2, 0.5, INCORRECT"})
    void noiseThatTheBaselineHasTooIsAllowedFor(int judge, double candidateRate, Verdict verdict) {
        int reached = 0;
        for (int seed = 0; seed < 40; seed++) {
            PlantedTrial noisy = PlantedTrial.compare();
            noisy.spec.judgeVersion = judge;
            noisy.spec.seed = seed;
            Random random = new Random(Seeds.derive(seed, "noise"));
            noisy.baseline()
                    .timedAnswers(answer -> answer.withMargins(random.doubles(PlantedSpec.TOKENS)
                            .map(draw -> draw < 0.04 ? 0.6 : 0)
                            .toArray()));
            noisy.candidate()
                    .takes(0.8)
                    .timedAnswers(answer -> answer.partAfter(3)
                            .withMargins(random.doubles(PlantedSpec.TOKENS)
                                    .map(draw -> draw < candidateRate ? 0.6 : 0)
                                    .toArray()));
            reached += Judges.compare(noisy).verdict() == verdict ? 1 : 0;
        }
        // Judge 1 fails such an honest candidate now and then.
        assertThat(reached).isGreaterThanOrEqualTo(judge == 1 ? 2 : 40);
    }

    @Test
    void whatTheBaselineCannotPassIsUntestedAndTheVerdictStands() {
        trial.spec.addQualitySuite(10);
        trial.spec.riders = 2;
        trial.sides().forEach(side -> side.answers(_ -> true, PlantedAnswer::gradeWrong));
        CompareResult result = Judges.compare(trial);
        assertThat(result.verdict()).isEqualTo(Verdict.FASTER);
        assertThat(Stream.of("quality", "json_canary", "riders").map(result.gates()::get))
                .allMatch(gate -> gate.status() == Status.NOT_RUN && gate.excused());
        assertThat(untested(result.untested())).contains(Behaviour.SUITE, Behaviour.CANARY, Behaviour.RIDERS);
        assertThat(result.damage().taskAccuracy()).isNull();
    }

    @Test
    void aCandidateCannotExcuseItselfFromASuite() {
        trial.spec.addQualitySuite(10);
        trial.candidate().tasks(index -> index > 0, answer -> answer.grade = Status.NOT_RUN);
        assertThat(Judges.compare(trial).reasonCodes()).containsExactly(Code.SUITE_NOT_RUN);
    }

    @ParameterizedTest
    @CsvSource({"20, true", "10, false"})
    void aThinkingModelWhoseAnswersNeverCameIsSaidToBe(int reasoningTokens, boolean listed) {
        trial.sides().forEach(side -> side.timedAnswers(answer -> answer.reasoningChunks = reasoningTokens));
        CompareResult result = Judges.compare(trial);
        assertThat(result.verdict()).isEqualTo(Verdict.FASTER);
        assertThat(untested(result.untested()).contains(Behaviour.AFTER_REASONING))
                .isEqualTo(listed);
    }

    @ParameterizedTest
    @CsvSource({"0, true", "3, false"})
    void aCheckAgainstAReferenceDoesNotPassWithMostAnswersSuspect(int suspects, boolean passes) {
        PlantedTrial check = PlantedTrial.check();
        check.spec.judgeVersion = 2;
        check.spec.requests = 4;
        check.baseline().timedAnswers(answer -> answer.runnerUpMargin = 1.0);
        check.candidate().timedAnswers(number -> number < suspects, answer -> answer.partAfter(3));
        CheckResult result = Judges.checkAgainstReference(check);
        assertThat(result.passed()).isEqualTo(passes);
        assertThat(result.reasonCodes().contains(Code.MATCH_NOT_RUN)).isEqualTo(!passes);
    }
}
