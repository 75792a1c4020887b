package dev.paceproof.trial.jobs;

import dev.paceproof.trial.machine.MonotonicClock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Time that passes only when it is told to. Its alarms ring on the thread that moves it. */
final class FakeClock implements MonotonicClock {
    private record Alarm(long atMs, Runnable task) {}

    private final List<Alarm> alarms = new ArrayList<>();
    private long nowMs;

    @Override
    public long nanoTime() {
        return nowMs * 1_000_000;
    }

    @Override
    public Runnable schedule(long delayMs, Runnable task) {
        Alarm alarm = new Alarm(nowMs + Math.min(delayMs, Long.MAX_VALUE - nowMs), task);
        alarms.add(alarm);
        return () -> alarms.remove(alarm);
    }

    /** Like a real sleep, it ends early at an alarm that interrupts it. */
    void sleep(long ms) throws InterruptedException {
        long endMs = nowMs + ms;
        for (Alarm alarm : alarms.stream()
                .filter(each -> each.atMs() <= endMs)
                .sorted(Comparator.comparingLong(Alarm::atMs))
                .toList()) {
            alarms.remove(alarm);
            nowMs = alarm.atMs();
            alarm.task().run();
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
        nowMs = endMs;
    }
}
