package dev.paceproof.judge.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EqualWorkTest {
    /** Its first chunk comes after 100 ms, and each of the others 10 ms later. */
    private static RequestRecord answer(int claimed, int... tokensByChunk) {
        int count = tokensByChunk.length;
        long[] atUs =
                IntStream.range(0, count).mapToLong(i -> 100_000 + 10_000L * i).toArray();
        return new RequestRecord(
                0,
                "128",
                Prompt.of("prompt"),
                4,
                0,
                0,
                0,
                count == 0 ? 1000 : atUs[count - 1],
                null,
                "stop",
                "x".repeat(count),
                "",
                "",
                128,
                claimed,
                0,
                RequestRecord.CountSource.USAGE,
                null,
                new Chunks(
                        atUs,
                        tokensByChunk,
                        IntStream.range(0, count).map(_ -> 1).toArray(),
                        "c".repeat(count)),
                null);
    }

    private final RequestRecord baseline = answer(4, 1, 1, 1, 1);

    @Test
    void aShortAnswerIsChargedForTheMissingTokensAndNotForAnotherPrefill() {
        assertThat(EqualWork.candidateMs(baseline, answer(2, 1, 1))).isEqualTo(130);
    }

    @Test
    void anEmptyAnswerIsChargedAllOfTheBaselinesTime() {
        assertThat(EqualWork.candidateMs(baseline, answer(0))).isEqualTo(131);
    }

    @Test
    void chunksAfterTheLastTokenStillTakeTime() {
        assertThat(EqualWork.candidateMs(baseline, answer(4, 1, 1, 1, 1, 0, 0))).isEqualTo(150);
    }

    @Test
    void tokensThatNoChunkCarriedEarnNothing() {
        assertThat(EqualWork.candidateMs(baseline, answer(8, 1, 1))).isEqualTo(110);
    }

    @ParameterizedTest
    @ValueSource(strings = {"baseline", "candidate"})
    void aTimeOfZeroIsNoMeasurement(String side) {
        PlantedTrial trial = PlantedTrial.compare();
        trial.spec.primaryMetric = Policy.PrimaryMetric.TPOT_MS;
        trial.side(side).launches(launch -> launch.tokenMs = 0);
        CompareResult result = Judges.compare(trial);
        assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
        assertThat(result.score()).isNull();
    }
}
