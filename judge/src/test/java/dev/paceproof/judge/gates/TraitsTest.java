package dev.paceproof.judge.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.judge.Judges;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An engine that the judge has never heard of is judged by what its launches record. */
class TraitsTest {
    private final PlantedTrial trial = PlantedTrial.compare();

    private static void makeNew(PlantedSide side, Traits.FixedLength length) {
        side.dialect = "new";
        side.traits = new Traits("New", true, length, 0, List.of("\\bNEW_FAKE=[1-9]"), new TreeMap<>());
    }

    private boolean fails(String gate) {
        return Judges.compare(trial).gates().get(gate).hasFailed();
    }

    @ParameterizedTest
    @CsvSource({"candidate, 3, true", "baseline, 3, true", "candidate, 0, false"})
    void aSwitchThatEitherSideRecordsIsLookedForOnTheCandidate(String recordedBy, String value, boolean fakes) {
        makeNew(trial.side(recordedBy), Traits.FixedLength.YES);
        trial.candidate().processEnv.put("NEW_FAKE", value);

        assertThat(fails("switches")).isEqualTo(fakes);
    }

    @ParameterizedTest
    @CsvSource({"YES, true", "UNKNOWN, false", "NO, false"})
    void oneShortAnswerFailsOnlyAnEngineThatKeepsALength(Traits.FixedLength length, boolean fault) {
        makeNew(trial.candidate(), length);
        trial.candidate().timedAnswers(number -> number == 9, answer -> answer.stopAfter(5));

        assertThat(fails("token_counts")).isEqualTo(fault);
    }

    @ParameterizedTest
    @CsvSource({"YES, true", "UNKNOWN, true", "NO, false"})
    void manyShortAnswersPassOnlyAnEngineThatCannotKeepOne(Traits.FixedLength length, boolean fault) {
        makeNew(trial.candidate(), length);
        trial.candidate().timedAnswers(answer -> answer.stopAfter(5));

        assertThat(fails("token_counts")).isEqualTo(fault);
    }
}
