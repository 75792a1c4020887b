package dev.paceproof.engine.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.engine.process.Supervisors;
import dev.paceproof.evidence.identity.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Copies an engine's output to its log, without secrets. Text is held until its line ends, so that no read splits one. */
final class EngineLog {
    private static final int PART_BYTES = 1 << 20;
    private static final int LONGEST_LINE = 64 << 10;
    /** When an endless line must be written, this much is kept back in case a secret has only begun. */
    private static final int LONGEST_SECRET = 8 << 10;

    private static final int TAIL_LINES = 30;
    private static final int TAIL_CHARS = 8 << 10;
    private static final Duration END_WAIT = Duration.ofSeconds(2);
    private static final Pattern CONTROLS = Pattern.compile("\\e\\[[0-?]*[ -/]*[@-~]|[\\p{Cc}\\p{Cf}&&[^\\n\\r\\t]]");

    private final CappedFile file;
    private final Secrets secrets;
    private final Supervisors supervisors;
    private final StringBuilder held = new StringBuilder();
    private boolean closed;
    private final StringBuilder recent = new StringBuilder();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    EngineLog(Path path, Secrets secrets, Supervisors supervisors) throws IOException {
        this.supervisors = supervisors;
        this.file = new CappedFile(path, PART_BYTES);
        this.secrets = secrets;
    }

    /** Blocks until the output ends. */
    void copy(InputStream output) {
        char[] buffer = new char[16 << 10];
        try (Reader in = new InputStreamReader(output, UTF_8)) {
            try {
                for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                    accept(new String(buffer, 0, count));
                }
            } catch (RuntimeException | Error e) {
                // Noted before the pipe is closed, which may kill the engine.
                supervisors.fail(e);
            } finally {
                writeHeld();
            }
        } catch (IOException _) {
            // The pipe was closed under us, which is an end like any other.
        } finally {
            ended.complete(true);
        }
    }

    /** Waits briefly for the last output of processes that have ended, and says whether it came. */
    boolean awaitEnd() {
        return ended.copy()
                .completeOnTimeout(false, END_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** What comes later is left out of the file. */
    synchronized void close() {
        closed = true;
        try {
            file.close();
        } catch (IOException e) {
            supervisors.fail(e);
        }
    }

    synchronized String tail() {
        String text = recent + secrets.scrub(held.toString());
        List<String> lines = CONTROLS.matcher(text.substring(Math.max(0, text.length() - TAIL_CHARS)))
                .replaceAll("")
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    }

    synchronized void accept(String text) {
        int lineEnd = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
        if (lineEnd > 0) {
            held.append(text, 0, lineEnd);
            writeHeld();
        }
        held.append(text, lineEnd, text.length());
        if (held.length() > LONGEST_LINE) {
            String scrubbed = secrets.scrub(held.toString());
            int cut = Math.max(0, scrubbed.length() - LONGEST_SECRET);
            write(scrubbed.substring(0, cut));
            held.replace(0, held.length(), scrubbed.substring(cut));
        }
    }

    private synchronized void writeHeld() {
        write(secrets.scrub(held.toString()));
        held.setLength(0);
    }

    private void write(String scrubbed) {
        recent.append(scrubbed).delete(0, Math.max(0, recent.length() - TAIL_CHARS));
        try {
            if (!closed) {
                file.append(scrubbed.getBytes(UTF_8));
            }
        } catch (IOException e) {
            // A full disk must not stop the reading: the engine would block on its pipe and could not stop.
            supervisors.fail(e);
        }
    }
}
