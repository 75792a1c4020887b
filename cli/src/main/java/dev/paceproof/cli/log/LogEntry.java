package dev.paceproof.cli.log;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.TerminalText;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One event as text. Only its first line starts at the margin, and it holds no control character, so nothing that an
 * engine or a user wrote can pass for another entry or reach a terminal as a command.
 */
record LogEntry(
        Instant time,
        String level,
        String thread,
        String logger,
        String message,
        @Nullable Throwable cause) {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final int MAX_LINE_CHARS = 4000;
    private static final int MAX_TRACE_LINES = 300;

    /** Secrets go before anything is cut or escaped, since either could leave a part of one unrecognized. */
    String text(UnaryOperator<String> scrub) {
        String source = logger.replaceFirst("^dev\\.paceproof\\..*\\.", "");
        return line(scrub.apply("%s %-5s %s [%s] %s - %s"
                        .formatted(
                                TIME.format(time),
                                level,
                                ProcessHandle.current().pid(),
                                thread,
                                source,
                                message)))
                + (cause == null ? "" : trace(cause, scrub));
    }

    static String trace(Throwable cause, UnaryOperator<String> scrub) {
        StringWriter trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        return scrub.apply(trace.toString())
                .lines()
                .limit(MAX_TRACE_LINES)
                .map(line -> line("    " + line))
                .collect(joining());
    }

    private static String line(String text) {
        return TerminalText.oneLine(Format.shortened(text, MAX_LINE_CHARS)).replaceAll("[\\p{Zl}\\p{Zp}]", " ") + "\n";
    }
}
