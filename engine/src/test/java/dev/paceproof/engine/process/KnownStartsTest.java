package dev.paceproof.engine.process;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownStartsTest {
    /** The pids 100, 500 and 900 were old at a look when the last pid was 400. */
    @ParameterizedTest
    @CsvSource({
        "400, 1, 100 500 900",
        "499, 1, 100 500 900",
        "500, 1, 100 900",
        "99, 1, 100",
        "100, 1, ''",
        "-1, 1, ''",
        "400, 60, ''"
    })
    void trustsOnlyPidsThatCannotHaveBeenUsedAgain(long lastPid, long secondsLater, String trusted) {
        KnownStarts starts = new KnownStarts();
        List<Long> pids = List.of(100L, 500L, 900L);
        starts.advance(400, 0);
        pids.forEach(pid -> starts.add(new ProcessId(pid, 5)));

        starts.advance(lastPid, secondsLater * 1_000_000_000);

        assertThat(pids.stream()
                        .filter(pid -> starts.startedBefore(pid, 6))
                        .map(String::valueOf)
                        .collect(joining(" ")))
                .isEqualTo(trusted);
        assertThat(pids).noneMatch(pid -> starts.startedBefore(pid, 5));
    }
}
