package dev.paceproof.fleet.worker;

import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.trial.loop.Progress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Collects an order's progress for Temporal's heartbeats, and passes its lines on to the worker's log. */
final class Heartbeats implements Progress {
    private static final int NOTES_KEPT = 40;
    private static final int LONGEST_LINE = 500;

    private final Consumer<String> log;
    private final Deque<String> notes = new ArrayDeque<>();
    private int noteCount;
    private Supplier<String> doing = () -> "";

    Heartbeats(Consumer<String> log) {
        this.log = log;
    }

    @Override
    public void doing(String activity) {
        doing(() -> activity);
    }

    @Override
    public synchronized void doing(Supplier<String> activity) {
        doing = activity;
    }

    @Override
    public synchronized void note(String line) {
        log.accept(line);
        noteCount++;
        notes.addLast(Format.shortened(line, LONGEST_LINE));
        if (notes.size() > NOTES_KEPT) {
            notes.removeFirst();
        }
    }

    synchronized FleetTask.Beat beat() {
        return new FleetTask.Beat(Format.shortened(doing.get(), LONGEST_LINE), noteCount, List.copyOf(notes));
    }
}
