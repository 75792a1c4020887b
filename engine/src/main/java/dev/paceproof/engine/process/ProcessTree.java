package dev.paceproof.engine.process;

import dev.paceproof.engine.process.ProcessTable.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every process that came from one launch. Safe for several threads.
 *
 * <p>A process is a member when it was one at an earlier look, by pid and start; when it carries the launch's marker
 * in its environment; when its parent is a member; or when it is in a session that a member founded. Each rule covers
 * a gap in the others: daemons lose their parent, {@code setsid} leaves the session, and {@code env -i} or a process
 * title wipes the marker. A session's id is a pid that the kernel holds back while the session has a process, so the
 * id is forgotten as soon as the session is seen empty, or the pid is seen on another process.
 */
public final class ProcessTree {
    private static final Duration WAIT_AFTER_KILL = Duration.ofSeconds(30);
    private static final Pattern WRAPPER = Pattern.compile("(.*/)?((ba|da|a|z|k)?sh|busybox|bwrap|time|strace)");
    private static final long LONGEST_PAUSE_NS = 50_000_000;

    /** A tree that still grows after this many rounds of STOP is not stopping, and its use of the CPU shows that. */
    private static final int MOST_ROUNDS_OF_STOP = 20;

    /** Java can send only TERM and KILL. This prints each pid that the signal did not reach. */
    private static final String SIGNAL_SCRIPT = "for pid; do kill -s \"$0\" \"$pid\" || echo \"$pid\"; done";

    private final ProcessTable table;
    private final String marker;
    private final long notBefore;
    private final Set<Long> groups = new HashSet<>();
    private Set<ProcessId> known;
    private LongPredicate measured = _ -> true;
    private boolean mayBePaused;

    private ProcessTree(ProcessTable table, String marker, long notBefore, Collection<ProcessId> known) {
        this.table = table;
        this.marker = marker;
        this.notBefore = notBefore;
        this.known = Set.copyOf(known);
    }

    /** The tree of a process that this JVM has just started, and which may have ended already. */
    public static ProcessTree of(ProcessTable table, String marker, Process root) {
        Optional<ProcessId> id = table.row(root.pid()).map(Row::id).filter(_ -> root.isAlive());
        ProcessTree tree = new ProcessTree(
                table, marker, id.map(ProcessId::start).orElse(0L), id.stream().toList());
        tree.groups.add(root.pid());
        return tree;
    }

    /** The tree that another Paceproof, now dead, last saw. */
    public static ProcessTree recorded(ProcessTable table, String marker, ProcessId owner, List<ProcessId> members) {
        ProcessTree tree = new ProcessTree(table, marker, owner.start(), members);
        tree.mayBePaused = true;
        return tree;
    }

    /** Counts a process as a member that no rule could find, such as a container's. */
    public synchronized void adopt(long pid) {
        table.row(pid)
                .ifPresent(row -> known =
                        Stream.concat(known.stream(), Stream.of(row.id())).collect(Collectors.toSet()));
    }

    /** Leaves members that are no part of the engine, such as its relay, out of {@link #measured}. */
    public synchronized void measureOnly(LongPredicate pids) {
        measured = pids;
    }

    /** The members whose memory and identity are the engine's. */
    public synchronized List<ProcessId> measured() {
        return lastSeen().stream().filter(member -> measured.test(member.pid())).toList();
    }

    /** The members at the last look, at no cost. */
    public synchronized List<ProcessId> lastSeen() {
        return known.stream()
                .sorted(Comparator.comparingLong(ProcessId::start).thenComparingLong(ProcessId::pid))
                .toList();
    }

    /** Reads the process table, and returns the members in it. */
    public synchronized List<Row> look() {
        List<Row> all = table.rows(notBefore);
        if (all.isEmpty()) {
            // The table could not be read, as not even this JVM is in it. That must not make us forget anyone.
            return List.of();
        }
        all.stream().map(Row::id).filter(id -> !known.contains(id)).forEach(id -> groups.remove(id.pid()));
        List<Row> strangers = new ArrayList<>(all);
        strangers.removeIf(row -> row.id().start() < notBefore);
        Set<Long> marked = table.carrying(
                marker,
                strangers.stream()
                        .filter(row -> !known.contains(row.id()))
                        .map(row -> row.id().pid())
                        .toList());
        Map<Long, Row> members = new LinkedHashMap<>();
        Predicate<Row> belongs = row -> known.contains(row.id())
                || marked.contains(row.id().pid())
                || members.containsKey(row.parent())
                || groups.contains(row.group());
        List<Row> found;
        do {
            found = strangers.stream().filter(belongs).toList();
            found.forEach(row -> members.put(row.id().pid(), row));
            found.stream().filter(row -> row.group() == row.id().pid()).forEach(row -> groups.add(row.group()));
            strangers.removeIf(row -> members.containsKey(row.id().pid()));
        } while (!found.isEmpty());
        groups.removeIf(group ->
                !members.containsKey(group) && members.values().stream().noneMatch(row -> row.group() == group));
        known = members.values().stream().map(Row::id).collect(Collectors.toSet());
        return List.copyOf(members.values());
    }

    /** Looks twice, because a process that forks and exits during one look hides its child from that look. */
    public synchronized boolean isEmpty() {
        Set<Long> before = Set.copyOf(groups);
        if (!look().isEmpty()) {
            return false;
        }
        groups.addAll(before);
        return look().isEmpty();
    }

    /**
     * Sends STOP to every member, and to any that was born meanwhile.
     *
     * @return the members that could not be stopped, such as another user's
     */
    public synchronized List<ProcessId> pause() {
        mayBePaused = true;
        Set<ProcessId> signalled = new HashSet<>();
        List<ProcessId> refused = new ArrayList<>();
        for (int round = 0; round < MOST_ROUNDS_OF_STOP; round++) {
            List<ProcessId> running = look().stream()
                    .map(Row::id)
                    .filter(id -> !signalled.contains(id))
                    .toList();
            if (running.isEmpty()) {
                break;
            }
            signalled.addAll(running);
            refused.addAll(send("STOP", running));
        }
        return refused;
    }

    /** Continues a paused tree, and does nothing to another. */
    public synchronized void resume() {
        if (mayBePaused) {
            send("CONT", look().stream().map(Row::id).toList());
            mayBePaused = false;
        }
    }

    /** Returns the members that the signal did not reach, and that still run. */
    private List<ProcessId> send(String signal, List<ProcessId> members) {
        if (members.isEmpty()) {
            return List.of();
        }
        List<String> missed = SystemText.ofCommand(Stream.concat(
                                Stream.of("/bin/sh", "-c", SIGNAL_SCRIPT, signal),
                                members.stream().map(member -> Long.toString(member.pid())))
                        .toArray(String[]::new))
                .lines()
                .toList();
        return members.stream()
                .filter(member -> missed.contains(Long.toString(member.pid())) && table.isRunning(member))
                .toList();
    }

    /**
     * Sends TERM to the engine's root, then to the rest once that has gone or half the grace period has, and KILL to those
     * left after all of it. Workers often have no handler, and a server that sees one die takes its slow path for a crash. Returns when all are gone, or 30 s
     * after a KILL that a process survived. An interrupt does not cut it short, and is kept.
     *
     * @return how many processes were signalled
     */
    public int end(Duration grace) {
        // A stopped process cannot act on TERM.
        resume();
        Set<ProcessId> signalled = new HashSet<>();
        if (!signalUntilEmpty(/* kill= */ false, grace, signalled)) {
            Set<ProcessId> killed = new HashSet<>();
            signalUntilEmpty(/* kill= */ true, WAIT_AFTER_KILL, killed);
            signalled.addAll(killed);
        }
        return signalled.size();
    }

    /** The members that have no parent among them but wrappers, which pass no signal on. */
    private List<ProcessId> roots() {
        Map<Long, Row> members =
                look().stream().collect(Collectors.toMap(row -> row.id().pid(), row -> row));
        Set<Long> wrappers = members.keySet().stream()
                .filter(pid -> table.details(pid)
                        .filter(details -> WRAPPER.matcher(details.executable()).matches())
                        .isPresent())
                .collect(Collectors.toSet());
        return members.values().stream()
                .filter(row -> Stream.iterate(
                                members.get(row.parent()), Objects::nonNull, parent -> members.get(parent.parent()))
                        .limit(members.size())
                        .allMatch(parent -> wrappers.contains(parent.id().pid())))
                .map(Row::id)
                .sorted(Comparator.comparingLong(ProcessId::start).thenComparingLong(ProcessId::pid))
                .toList();
    }

    private void signal(ProcessId member, boolean kill) {
        ProcessHandle.of(member.pid())
                .filter(_ -> table.isRunning(member))
                .ifPresent(kill ? ProcessHandle::destroyForcibly : ProcessHandle::destroy);
    }

    /**
     * No further TERM is sent while a process that got one still runs. Many engines take a second as an order to skip
     * their clean-up, and a process born meanwhile is probably that clean-up, such as {@code docker stop}.
     */
    private boolean signalUntilEmpty(boolean kill, Duration limit, Set<ProcessId> signalled) {
        long start = System.nanoTime();
        boolean interrupted = false;
        List<ProcessId> spared = List.of();
        try {
            while (!isEmpty()) {
                if (System.nanoTime() - start > limit.toNanos() && !signalled.isEmpty()) {
                    return false;
                }
                List<ProcessId> members = lastSeen();
                List<ProcessId> due = List.of();
                if (!kill && signalled.isEmpty()) {
                    due = roots();
                    spared = new ArrayList<>(lastSeen());
                    spared.removeAll(due);
                } else if (kill || members.stream().noneMatch(signalled::contains)) {
                    due = members;
                } else if (System.nanoTime() - start > limit.toNanos() / 2) {
                    due = spared.stream()
                            .filter(member -> !signalled.contains(member))
                            .toList();
                }
                signalled.addAll(due);
                due.forEach(member -> signal(member, kill));
                List<ProcessId> awaited =
                        members.stream().filter(signalled::contains).toList();
                // Watching the known members is far cheaper than reading the whole table.
                long nextLook = System.nanoTime() + LONGEST_PAUSE_NS;
                while (awaited.stream().anyMatch(table::isRunning) && System.nanoTime() - nextLook < 0) {
                    interrupted |= Thread.interrupted();
                    LockSupport.parkNanos(Math.clamp((System.nanoTime() - start) / 20, 500_000, LONGEST_PAUSE_NS));
                }
            }
            return true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
