package dev.paceproof.cli.options;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.TerminalText;

/** Progress on standard error: one line redrawn in place for a person, and only the lasting lines for a log. */
public final class StatusLine implements AutoCloseable {
    /** Narrow enough not to wrap in a standard terminal, where a redraw would leave the first row behind. */
    private static final int WIDTH = 78;

    private final Context context;
    private boolean drawn;

    public StatusLine(Context context) {
        this.context = context;
    }

    /** Shows what is happening now, until the next call. */
    public synchronized void update(String text) {
        if (context.interactive()) {
            context.err().print("\r\u001b[K" + Format.shortened(TerminalText.oneLine(text), WIDTH));
            context.err().flush();
            drawn = true;
        }
    }

    /** Prints a line that stays. */
    public synchronized void keep(String text) {
        close();
        context.say(text);
    }

    @Override
    public synchronized void close() {
        if (drawn) {
            context.err().print("\r\u001b[K");
            context.err().flush();
            drawn = false;
        }
    }
}
