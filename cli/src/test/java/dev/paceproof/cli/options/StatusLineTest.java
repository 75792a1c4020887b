package dev.paceproof.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.engine.home.Home;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class StatusLineTest {
    private final AtomicLong nowMs = new AtomicLong();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    private StatusLine line(boolean interactive) {
        PrintStream stream = new PrintStream(err, true, UTF_8);
        return new StatusLine(new Context(
                stream,
                stream,
                interactive,
                Map.of(),
                new Home(Path.of("unused")),
                () -> Instant.ofEpochMilli(nowMs.get())));
    }

    @Test
    void aLogHearsWithinSecondsAndThenNeverWaitsFifteen() {
        try (StatusLine status = line(false)) {
            status.keep("Comparing.");
            status.update(() -> "at " + nowMs.get() / 1000);
            for (int second = 1; second <= 30; second++) {
                synchronized (status) {
                    nowMs.set(1000L * second);
                    status.tick();
                }
            }
        }
        assertThat(err.toString(UTF_8).lines()).containsExactly("Comparing.", "at 3", "at 13", "at 23");
    }

    @Test
    void aTerminalKeepsNoLineOfProgress() {
        try (StatusLine status = line(true)) {
            status.update("starting");
            status.keep("pair 1");
        }
        assertThat(err.toString(UTF_8))
                .contains("starting")
                .containsOnlyOnce("\n")
                .contains("\u001b[Kpair 1\n");
    }
}
