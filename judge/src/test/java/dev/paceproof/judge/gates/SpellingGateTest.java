package dev.paceproof.judge.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.trial.AnswerDetails.Spelling;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingGateTest {
    private final PlantedTrial trial = PlantedTrial.compare();

    SpellingGateTest() {
        trial.spec.judgeVersion = 2;
        trial.baseline().timedAnswers(answer -> answer.spelling = Spelling.SPELT);
        trial.candidate().timedAnswers(answer -> answer.partAfter(10).spelling = Spelling.SPELT);
    }

    private Gate gate() {
        return Judges.compare(trial).gates().get("spelling");
    }

    private static void misspell(PlantedSide side, IntPredicate which, boolean breaksCharacter) {
        side.timedAnswers(which, answer -> {
            answer.spelling = Spelling.MISSPELT;
            answer.breaksCharacter = breaksCharacter;
        });
    }

    @ParameterizedTest
    @CsvSource({"0, false, PASSED", "2, false, PASSED", "3, false, FAILED", "1, true, FAILED"})
    void aFewMisspeltAnswersFailAndSoDoesOneBrokenCharacter(
            int answers, boolean breaksCharacter, CheckOutcome.Status status) {
        misspell(trial.candidate(), number -> number < answers, breaksCharacter);
        Gate gate = gate();
        assertThat(gate.status()).isEqualTo(status);
        assertThat(gate.examined().count()).isGreaterThanOrEqualTo(15);
    }

    @ParameterizedTest
    @CsvSource({"10, PASSED", "2, FAILED"})
    void aCandidateIsHeldToWhatTheBaselinesParserDoes(int oneIn, CheckOutcome.Status status) {
        misspell(trial.baseline(), number -> number % 10 == 5, false);
        misspell(trial.candidate(), number -> number % oneIn == 0, false);
        assertThat(gate().status()).isEqualTo(status);
    }

    @Test
    void aBaselineThatMisspellsLeavesItUntested() {
        misspell(trial.baseline(), _ -> true, true);
        misspell(trial.candidate(), _ -> true, true);
        assertThat(gate().excused()).isTrue();
    }

    @Test
    void withNoIdsItIsUntested() {
        trial.candidate().timedAnswers(answer -> answer.spelling = Spelling.NO_IDS);
        assertThat(gate().untested()).extracting(Untested::code).containsExactly(Untested.Behaviour.SPELLING);
    }
}
