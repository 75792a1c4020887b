package dev.paceproof.judge.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.testing.planted.PlantedAnswer;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers that lie exactly on a gate's limit, and the counts that a gate's sentence gives. */
class GateLimitsTest {
    private final PlantedTrial trial = PlantedTrial.compare();
    private final PlantedTrial check = PlantedTrial.check();

    private Gate compared(String gate) {
        return Judges.compare(trial).gates().get(gate);
    }

    @ParameterizedTest
    @CsvSource({"88, false", "87, true"})
    void aPromptMayBeCountedATenthAndTwoTokensShort(int counted, boolean fails) {
        trial.baseline().timedAnswers(answer -> answer.inputTokens = 100);
        trial.candidate().timedAnswers(answer -> answer.inputTokens = counted);
        assertThat(compared("token_counts").hasFailed()).isEqualTo(fails);
    }

    @ParameterizedTest
    @CsvSource({"6, false", "5, true"})
    void aTextMayStopTwoTokensShort(int wordsOf8, boolean fails) {
        trial.baseline().timedAnswers(answer -> answer.stopAfter(8));
        trial.candidate().timedAnswers(answer -> answer.stopAfter(wordsOf8));
        assertThat(compared("token_counts").hasFailed()).isEqualTo(fails);
    }

    @ParameterizedTest
    @CsvSource({"10, false", "6, true"})
    void tokensWithNoTextAreAllowedAsFarAsTheBaselineHasThem(int words, boolean fails) {
        trial.baseline().timedAnswers(answer -> answer.stopAfter(10).claim(20));
        trial.candidate()
                .timedAnswers(answer -> answer.partAfter(2).stopAfter(words).claim(20));
        assertThat(compared("token_counts").hasFailed()).isEqualTo(fails);
    }

    /** Three departures in five words are 0.6 of the rate at a temperature of 1, where every first word departs. */
    @ParameterizedTest
    @CsvSource({"2, false", "1, true"})
    void aColdRateOfThreeFifthsOfTheHotOneIgnoresTheTemperature(int lastKeeps, boolean fails) {
        check.spec.samplingPrompts = 3;
        check.candidate().answers(Phase.SAMPLING_HOT, answer -> answer.partAfter(0));
        check.candidate()
                .answers(Phase.SAMPLING_COLD, answer -> answer.partAfter(answer.index == 2 ? lastKeeps : answer.index));
        assertThat(Judges.checkAlone(check).gates().get("sampling").hasFailed()).isEqualTo(fails);
    }

    /** The question ends in "from: one two three". */
    @ParameterizedTest
    @CsvSource({"one, false", "from m, true"})
    void onlyWordsAfterTheQuestionsColonMakeAWrongCanaryMerelyWeak(String text, boolean fails) {
        check.candidate().canaries(answer -> answer.say(text).gradeWrong());
        assertThat(Judges.checkAlone(check).gates().get("list_canary").hasFailed())
                .isEqualTo(fails);
    }

    @Test
    void sentencesCountTheAnswersThatAreTheSame() {
        check.candidate()
                .timedAnswers(number -> number < 2, answer -> answer.partAfter(5))
                .answers(Phase.CANARY_AFTER, answer -> answer.partAfter(5));
        Map<String, Gate> gates = Judges.checkAgainstReference(check).gates();
        assertThat(gates.get("match").summary()).contains("13 of 15");
        assertThat(gates.get("json_canary").summary()).contains("2 of 3");
    }

    @ParameterizedTest
    @CsvSource({"3, false", "4, true"})
    void aSentenceExplainsThreeLostTasksAndCountsTheRest(int lost, boolean more) {
        trial.spec.addProtocolSuite();
        trial.candidate().tasks(task -> task < lost, PlantedAnswer::gradeWrong);
        String summary = compared("protocol").summary();
        assertThat(List.of(summary.contains(" more"), summary.contains("and 1 more")))
                .as(summary)
                .containsOnly(more);
    }

    @ParameterizedTest
    @CsvSource({"8, false", "9, true"})
    void aSentenceNamesEightTasksThatDidNotRunAndCountsTheRest(int notRun, boolean more) {
        trial.spec.addQualitySuite(12);
        trial.candidate().tasks(task -> task < notRun, answer -> answer.grade = CheckOutcome.Status.NOT_RUN);
        String summary = compared("quality").summary();
        assertThat(summary).contains("question_7").doesNotContain("question_8");
        assertThat(List.of(summary.contains(" more"), summary.contains("and 1 more")))
                .as(summary)
                .containsOnly(more);
    }
}
