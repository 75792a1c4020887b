package dev.paceproof.engine.process;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Linux's view, from {@code /proc}. Field numbers are those of proc_pid_stat(5). */
final class ProcfsTable implements ProcessTable {
    private static final int STATE = 3;
    private static final int PARENT = 4;
    private static final int SESSION = 6;
    private static final int FIRST_CPU_TIME = 14;
    private static final int LAST_CPU_TIME = 17;
    private static final int THREADS = 20;
    private static final int START = 22;

    private final KnownStarts knownStarts = new KnownStarts();

    @Override
    public String scope() {
        return SystemText.ofFile("/proc/sys/kernel/random/boot_id").strip() + " "
                + SystemText.link(Path.of("/proc/self/ns/pid")).orElse("");
    }

    @Override
    public synchronized List<Row> rows(long notBefore) {
        String[] names = requireNonNullElse(new File("/proc").list(), new String[0]);
        // Read after the listing, so that it covers every pid in it.
        String lastPid = SystemText.ofFile("/proc/sys/kernel/ns_last_pid").strip();
        knownStarts.advance(lastPid.isEmpty() ? -1 : Long.parseLong(lastPid), System.nanoTime());
        long self = ProcessHandle.current().pid();
        List<Row> rows = new ArrayList<>();
        for (String name : names) {
            if (Character.isDigit(name.charAt(0))) {
                long pid = Long.parseLong(name);
                if (pid == self || !knownStarts.startedBefore(pid, notBefore)) {
                    row(pid).ifPresent(rows::add);
                }
            }
        }
        rows.forEach(row -> knownStarts.add(row.id()));
        return rows;
    }

    @Override
    public Optional<Row> row(long pid) {
        return parse(pid, read(pid, "stat"));
    }

    static Optional<Row> parse(long pid, String stat) {
        // The second field is the process's name in brackets, and may itself hold spaces and brackets.
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", START);
        if (fields.length <= START - STATE) {
            return Optional.empty();
        }
        // The main thread shows as a zombie while other threads still hold the memory, the port and the GPU.
        if ("ZX".contains(fields[0]) && number(fields, THREADS) <= 1) {
            return Optional.empty();
        }
        long cpuTicks = 0;
        for (int field = FIRST_CPU_TIME; field <= LAST_CPU_TIME; field++) {
            cpuTicks += number(fields, field);
        }
        ProcessId id = new ProcessId(pid, number(fields, START));
        return Optional.of(new Row(id, number(fields, PARENT), number(fields, SESSION), cpuTicks));
    }

    @Override
    public Set<Long> carrying(String variable, List<Long> pids) {
        return pids.stream()
                .filter(pid -> ("\0" + read(pid, "environ")).contains("\0" + variable + "\0"))
                .collect(Collectors.toSet());
    }

    @Override
    public List<Memory> memory(List<Long> pids) {
        return pids.stream()
                .map(pid -> read(pid, "status"))
                .flatMap(status -> SystemText.bytesField(status, "VmRSS").stream()
                        .map(resident -> new Memory(
                                resident, SystemText.bytesField(status, "VmHWM").orElse(resident))))
                .toList();
    }

    @Override
    public Optional<Details> details(long pid) {
        String commandLine = read(pid, "cmdline");
        if (commandLine.isEmpty()) {
            return Optional.empty();
        }
        List<String> arguments = List.of(commandLine.split("\0", 0));
        Map<String, String> environment = new HashMap<>();
        for (String variable : read(pid, "environ").split("\0", 0)) {
            int equals = variable.indexOf('=');
            if (equals > 0) {
                environment.putIfAbsent(variable.substring(0, equals), variable.substring(equals + 1));
            }
        }
        Path image = Path.of("/proc/" + pid + "/exe");
        return Optional.of(new Details(
                SystemText.link(image).orElse(""), image, arguments, environment.isEmpty() ? null : environment));
    }

    private static long number(String[] fields, int field) {
        return Long.parseLong(fields[field - STATE]);
    }

    private static String read(long pid, String file) {
        return SystemText.ofFile("/proc/" + pid + "/" + file);
    }
}
