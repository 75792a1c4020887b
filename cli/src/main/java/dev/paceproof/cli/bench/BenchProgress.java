package dev.paceproof.cli.bench;

import dev.paceproof.cli.options.StatusLine;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.trial.bench.Bench;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Shows each stage as it starts, and to a person also how far it is. */
final class BenchProgress implements Bench.Watcher {
    private static final long REDRAW_MS = 200;

    private final StatusLine status;
    private final InstantSource clock;
    private @Nullable Traffic traffic;
    private long startMs;
    private long drawnMs;
    private long ended;
    private long failed;

    BenchProgress(StatusLine status, InstantSource clock) {
        this.status = status;
        this.clock = clock;
    }

    @Override
    public void stage(String name, @Nullable Traffic traffic) {
        this.traffic = traffic;
        startMs = clock.millis();
        ended = 0;
        failed = 0;
        status.keep(name);
    }

    @Override
    public void requestEnded(boolean completed) {
        ended++;
        failed += completed ? 0 : 1;
        long nowMs = clock.millis();
        if (nowMs - drawnMs >= REDRAW_MS) {
            drawnMs = nowMs;
            status.update("  " + Format.counted(ended, "request") + " done"
                    + (failed > 0 ? ", " + failed + " failed" : "") + timeLeft(nowMs - startMs));
        }
    }

    private String timeLeft(long elapsedMs) {
        Integer requests = traffic == null ? null : traffic.requests();
        Long durationMs = traffic == null ? null : traffic.durationMs();
        long leftMs = Math.min(
                requests == null ? Long.MAX_VALUE : elapsedMs * (requests - ended) / ended,
                durationMs == null ? Long.MAX_VALUE : durationMs - elapsedMs);
        return leftMs == Long.MAX_VALUE ? "" : ", about " + Format.duration(Math.max(0, leftMs)) + " left";
    }
}
