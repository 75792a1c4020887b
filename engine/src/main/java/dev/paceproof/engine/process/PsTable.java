package dev.paceproof.engine.process;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The view from {@code ps}, for macOS. It uses only options that Linux's {@code ps} shares, so it is tested there. */
final class PsTable implements ProcessTable {
    private static final String COLUMNS = "pid=,ppid=,pgid=,stat=,lstart=";
    private static final Pattern ROW = Pattern.compile("\\s*(\\d+)\\s+(\\d+)\\s+(\\d+)\\s+[^Z\\s]\\S*\\s+\\w+ (.+)");
    private static final DateTimeFormatter START = DateTimeFormatter.ofPattern("MMM ppd HH:mm:ss yyyy", Locale.US);

    /** Starts are dates here, so they differ between boots by themselves. */
    @Override
    public String scope() {
        return "ps";
    }

    @Override
    public List<Row> rows(long notBefore) {
        return parse(SystemText.ofCommand("ps", "ax", "-o", COLUMNS));
    }

    @Override
    public Optional<Row> row(long pid) {
        return parse(ask("ww", COLUMNS, List.of(pid))).stream().findFirst();
    }

    @Override
    public Set<Long> carrying(String variable, List<Long> pids) {
        return ask("eww", "pid=,command=", pids)
                .lines()
                .filter(line -> (line + " ").contains(" " + variable + " "))
                .map(line -> line.strip().split(" ", 2)[0])
                .filter(pid -> pid.matches("\\d+"))
                .map(Long::valueOf)
                .collect(Collectors.toSet());
    }

    @Override
    public List<Memory> memory(List<Long> pids) {
        return ask("ww", "rss=", pids)
                .lines()
                .map(kibibytes -> Long.parseLong(kibibytes.strip()) * 1024)
                .map(bytes -> new Memory(bytes, bytes))
                .toList();
    }

    /** {@code ps} joins variables with spaces, so an environment cannot be read back from it. */
    @Override
    public Optional<Details> details(long pid) {
        return ProcessHandle.of(pid)
                .map(ProcessHandle::info)
                .flatMap(info -> info.command()
                        .map(executable -> new Details(
                                executable,
                                Path.of(executable),
                                Stream.concat(
                                                Stream.of(executable),
                                                info.arguments().stream().flatMap(Arrays::stream))
                                        .toList(),
                                null)));
    }

    private static String ask(String options, String columns, List<Long> pids) {
        String list = pids.stream().map(String::valueOf).collect(joining(","));
        return pids.isEmpty() ? "" : SystemText.ofCommand("ps", options, "-o", columns, "-p", list);
    }

    static List<Row> parse(String output) {
        return output.lines()
                .map(ROW::matcher)
                .filter(Matcher::matches)
                .map(row -> new Row(
                        new ProcessId(
                                Long.parseLong(row.group(1)),
                                LocalDateTime.parse(row.group(4).strip(), START).toEpochSecond(ZoneOffset.UTC)),
                        Long.parseLong(row.group(2)),
                        Long.parseLong(row.group(3)),
                        0))
                .toList();
    }
}
