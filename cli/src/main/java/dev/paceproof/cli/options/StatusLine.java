package dev.paceproof.cli.options;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.TerminalText;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Progress on standard error. A person at a terminal gets one line that is redrawn in place. A log gets the lasting lines, and
 * what is happening now whenever it would otherwise be silent for long.
 */
public final class StatusLine implements AutoCloseable {
    /** Narrow enough not to wrap in a standard terminal, where a redraw would leave the first row behind. */
    private static final int WIDTH = 78;

    private static final long TICK_NS = 500_000_000;
    private static final long FIRST_LINE_AFTER_MS = 3000;
    private static final long LONGEST_SILENCE_MS = 10_000;

    private final Context context;
    private @Nullable Supplier<String> activity;
    private @Nullable Thread ticking;
    private long nextLineAtMs;
    private boolean logged;
    private boolean drawn;

    public StatusLine(Context context) {
        this.context = context;
        nextLineAtMs = context.clock().millis() + FIRST_LINE_AFTER_MS;
    }

    /** Shows what is happening now, until the next call. */
    public void update(String text) {
        update(() -> text);
    }

    /** The same, for words that change. They are asked for from another thread. */
    public synchronized void update(Supplier<String> words) {
        activity = words;
        if (ticking == null) {
            ticking = Thread.ofPlatform().daemon().name("status-line").start(() -> {
                while (!Thread.currentThread().isInterrupted()) {
                    LockSupport.parkNanos(TICK_NS);
                    tick();
                }
            });
        }
        tick();
    }

    synchronized void tick() {
        if (activity == null) {
            return;
        }
        if (context.interactive()) {
            context.err().print("\r\u001b[K" + Format.shortened(TerminalText.oneLine(activity.get()), WIDTH));
            context.err().flush();
            drawn = true;
        } else if (context.clock().millis() >= nextLineAtMs) {
            logged = true;
            keep(TerminalText.oneLine(activity.get()));
        }
    }

    /** Prints a line that stays. */
    public synchronized void keep(String text) {
        erase();
        context.say(text);
        if (logged) {
            nextLineAtMs = context.clock().millis() + LONGEST_SILENCE_MS;
        }
    }

    private void erase() {
        if (drawn) {
            context.err().print("\r\u001b[K");
            context.err().flush();
            drawn = false;
        }
    }

    @Override
    public synchronized void close() {
        erase();
        activity = null;
        if (ticking != null) {
            ticking.interrupt();
            ticking = null;
        }
    }
}
