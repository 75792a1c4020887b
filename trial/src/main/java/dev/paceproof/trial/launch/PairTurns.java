package dev.paceproof.trial.launch;

import dev.paceproof.engine.launch.Engine;
import dev.paceproof.evidence.spec.Slicing;
import dev.paceproof.judge.speed.TurnOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the two launches of a pair side by side, one step at a time.
 *
 * <p>Each launch is the usual one, on a thread of its own. Before a step it gives that step's place in the pair's order, and the
 * launch with the earlier place goes on. So only one thread ever runs, and what the launches share needs no lock. A launch that has
 * ended has no place, and the other runs on alone. For sides A and B, the order is:
 *
 * <pre>
 * start and canaries   A B
 * warm-up              B A
 * slices               A B, B A, A B, B A, ...
 * checks               A B
 * scoring              the baseline
 * </pre>
 *
 * So the two sides begin the same number of slices after a pause, with cold caches.
 */
public final class PairTurns {
    /** Takes a side through its launch. */
    public interface SideTask {
        /** False ends the block, and calls the other side's launch off. */
        boolean launch(String side, Turns turns) throws InterruptedException;
    }

    private static final long START = 0;
    private static final long WARMUP = 2;
    private static final long FIRST_SLICE = 4;
    private static final long CHECKS = Long.MAX_VALUE - 4;
    private static final long SCORING = CHECKS + 2;
    private static final long ENDED = Long.MAX_VALUE;

    private final Supplier<Slicing> slicing;
    private final Crowding crowding = new Crowding();
    private final long[] places = {START, START + 1};
    private boolean calledOff;
    private @Nullable Throwable failure;

    private PairTurns(Supplier<Slicing> slicing) {
        this.slicing = slicing;
    }

    /** Returns or throws only when both launches have ended, and so both engines. */
    public static void run(List<String> order, Supplier<Slicing> slicing, SideTask task) throws InterruptedException {
        PairTurns pair = new PairTurns(slicing);
        List<Thread> threads = new ArrayList<>();
        try {
            for (int position = 0; position < 2; position++) {
                Seat seat = pair.new Seat(position, order.get(position));
                threads.add(Thread.ofPlatform().name("launch-" + seat.side).start(() -> seat.run(task)));
            }
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            threads.forEach(Thread::interrupt);
            threads.forEach(PairTurns::joinThroughInterrupts);
            throw e;
        }
        pair.throwIfFailed();
    }

    @SuppressWarnings("ThreadJoinLoop") // The remedy that it suggests is a library's, which this module does not have.
    private static void joinThroughInterrupts(Thread thread) {
        while (true) {
            try {
                thread.join();
                return;
            } catch (InterruptedException _) {
                // The caller is already on its way out.
            }
        }
    }

    private synchronized void throwIfFailed() throws InterruptedException {
        switch (failure) {
            case null -> {}
            case InterruptedException e -> throw e;
            case RuntimeException e -> throw e;
            default -> throw (Error) failure;
        }
    }

    private synchronized boolean otherComesBefore(int position, long place) {
        return places[1 - position] < place;
    }

    private synchronized void await(int position, long place) throws InterruptedException {
        places[position] = place;
        notifyAll();
        while (otherComesBefore(position, place)) {
            wait();
        }
        if (calledOff) {
            throw new Turns.CalledOff();
        }
    }

    private synchronized void end(int position, boolean goesOn, @Nullable Throwable thrown) {
        places[position] = ENDED;
        calledOff |= !goesOn;
        failure = failure != null ? failure : thrown;
        notifyAll();
    }

    private synchronized boolean isUp(int position) {
        return places[position] >= WARMUP && places[position] != ENDED;
    }

    private final class Seat implements Turns {
        /** CPU time is counted in hundredths of a second, and a process takes a moment to stop. */
        private static final long CPU_MS_EXCUSED = 100;

        private static final double CPU_SHARE_EXCUSED = 0.01;

        private final int position;
        private final String side;
        private boolean wasPaused;
        private long cpuMsPaused;
        private long waitedForSlicesNs;

        Seat(int position, String side) {
            this.position = position;
            this.side = side;
        }

        void run(SideTask task) {
            try {
                await(position, START + position);
                end(position, task.launch(side, this), null);
            } catch (CalledOff _) {
                end(position, false, null);
            } catch (InterruptedException | RuntimeException | Error e) {
                end(position, false, e);
            }
        }

        /** After a throw the engine is still paused, and stopping it continues it. */
        private Engine.Pause take(long place, Engine engine) throws InterruptedException {
            if (!otherComesBefore(position, place)) {
                await(position, place);
                return Engine.Pause.NONE;
            }
            engine.pause();
            await(position, place);
            Engine.Pause pause = engine.resume();
            wasPaused = true;
            cpuMsPaused += pause.cpuMs();
            return pause;
        }

        @Override
        public Optional<Slicing> slicing() {
            return Optional.of(slicing.get());
        }

        @Override
        public void awaitWarmup(Engine engine) throws InterruptedException {
            take(WARMUP + 1 - position, engine);
        }

        @Override
        public void awaitSlice(int slice, Engine engine) throws InterruptedException {
            boolean leads = TurnOrder.firstSideLeads(slice) == (position == 0);
            long startNs = System.nanoTime();
            Engine.Pause pause = take(FIRST_SLICE + 2L * slice + (leads ? 0 : 1), engine);
            waitedForSlicesNs += System.nanoTime() - startNs;
            Crowding.throwIfEvicted(side, pause);
        }

        @Override
        public void awaitChecks(Engine engine) throws InterruptedException {
            take(CHECKS + position, engine);
        }

        @Override
        public void awaitScoring(Engine engine) throws InterruptedException {
            take(SCORING, engine);
        }

        @Override
        public OptionalLong cpuMsOutOfTurn() {
            return cpuMsPaused > CPU_MS_EXCUSED + CPU_SHARE_EXCUSED * waitedForSlicesNs / 1e6
                    ? OptionalLong.of(cpuMsPaused)
                    : OptionalLong.empty();
        }

        @Override
        public void throwIfCrowdedOut(Engine engine) {
            if (engine.started().isPresent() && (wasPaused || isUp(1 - position))) {
                crowding.throwIfKilledForMemory(side, engine.exitStatus());
            }
        }
    }
}
