package dev.paceproof.cli.demo;

import dev.paceproof.cli.options.StatusLine;
import dev.paceproof.engine.download.SetupProgress;
import dev.paceproof.evidence.text.Format;

/** Shows the set-up's steps, and a bar for each download. */
final class SetupBars implements SetupProgress {
    private static final int WIDTH = 24;

    private final StatusLine status;
    private final boolean interactive;
    private long lastShown = -1;

    SetupBars(StatusLine status, boolean interactive) {
        this.status = status;
        this.interactive = interactive;
    }

    @Override
    public void step(String description) {
        status.keep(description);
    }

    /** A terminal gets each percent redrawn, and a log gets a line for each quarter. */
    @Override
    public void bytes(String what, long done, long total) {
        long percent = total <= 0 ? 0 : Math.min(100, 100 * done / total);
        long shown = interactive ? percent : percent / 25;
        if (shown == lastShown) {
            return;
        }
        lastShown = shown;
        int filled = (int) (percent * WIDTH / 100);
        String bar = "[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + percent + "% of "
                + Format.bytes(total) + "  " + what;
        if (interactive) {
            status.update(bar);
        } else {
            status.keep(bar);
        }
    }
}
