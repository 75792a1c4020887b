package dev.paceproof.fleet.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.evidence.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeartbeatsTest {
    @Test
    void aBeatStaysSmallAndCountsWhatItDroppedWhileTheLogHasAll() {
        List<String> log = new ArrayList<>();
        Heartbeats heartbeats = new Heartbeats(log::add);
        heartbeats.doing("x".repeat(100_000));
        IntStream.rangeClosed(1, 100).forEach(i -> heartbeats.note(i + " " + "y".repeat(10_000)));

        FleetTask.Beat beat = heartbeats.beat();
        heartbeats.note("later");

        assertThat(beat.noteCount()).isEqualTo(100);
        assertThat(beat.notes()).hasSize(40).first().asString().startsWith("61 ");
        assertThat(beat.notes().getLast()).startsWith("100 ");
        assertThat(Json.pretty(beat)).hasSizeLessThan(25_000);
        assertThat(log).hasSize(101).first().asString().hasSize(10_002);
    }
}
