package dev.paceproof.campaign.work;

import static java.util.Objects.requireNonNull;

import dev.paceproof.campaign.store.Submissions;
import dev.paceproof.campaign.store.Unavailable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that move everything on: one for the quick gates, and one for each piece of work that is dispatched. */
public final class Workers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);

    private static final Duration IDLE = Duration.ofMillis(300);
    private static final Duration AFTER_FAULT = Duration.ofSeconds(5);

    private final StageContext shop;
    private final Semaphore free;
    private final RoundRetries roundRetries = new RoundRetries();
    private final List<Thread> loops = new ArrayList<>();
    private final Map<String, Thread> inHand = new ConcurrentHashMap<>();
    private final AtomicReference<String> lastFault = new AtomicReference<>("");

    public Workers(StageContext shop) {
        this.shop = shop;
        free = new Semaphore(shop.dispatcher().parallelism());
    }

    Optional<Chore> quick() {
        return new Stages(shop).due(false, Set.of());
    }

    /** A round that is due goes before any build, or a stream of patches would keep all rounds off. */
    Optional<Chore> heavy(Set<String> taken) {
        return new RoundStages(shop, roundRetries)
                .due(taken)
                .or(() -> new Opening(shop).due(taken))
                .or(() -> new Stages(shop).due(true, taken));
    }

    public void start() {
        loops.add(loop(
                "gates",
                () -> quick().map(Chore::work).orElse(() -> Thread.sleep(IDLE)).run()));
        loops.add(loop("dispatch", this::dispatch));
    }

    public boolean alive() {
        return loops.stream().allMatch(Thread::isAlive);
    }

    /** What is in hand is noted before the database is read, so a chore that has just ended is not seen as due. */
    private void dispatch() throws InterruptedException {
        free.acquire();
        Optional<Chore> due = Optional.empty();
        try {
            due = heavy(Set.copyOf(inHand.keySet()));
        } finally {
            due.ifPresentOrElse(this::begin, free::release);
        }
        Thread.sleep(due.isPresent() ? Duration.ZERO : IDLE);
    }

    private void begin(Chore chore) {
        Thread thread = Thread.ofPlatform()
                .daemon()
                .name("chore-" + chore.key())
                .unstarted(() -> {
                    try {
                        attempt(chore.work());
                    } catch (InterruptedException _) {
                        // It is done again at the next start.
                    } finally {
                        inHand.remove(chore.key());
                        free.release();
                    }
                });
        inHand.put(chore.key(), thread);
        thread.start();
    }

    private Thread loop(String name, Chore.Work work) {
        return Thread.ofPlatform().daemon().name(name).start(() -> {
            try {
                while (true) {
                    attempt(work);
                }
            } catch (InterruptedException _) {
                // What was in hand is done again at the next start.
            }
        });
    }

    private void attempt(Chore.Work work) throws InterruptedException {
        try {
            work.run();
        } catch (Submissions.Stale _) {
            // Someone else has moved it on.
        } catch (RuntimeException | OutOfMemoryError e) {
            Threads.requireRunning();
            String fault = e instanceof Unavailable ? requireNonNull(e.getMessage()) : "The server met a fault: " + e;
            if (!fault.equals(lastFault.getAndSet(fault))) {
                LOG.warn("{} (it will be tried again)", fault, e);
            } else {
                LOG.debug("{} (it will be tried again)", fault);
            }
            Thread.sleep(AFTER_FAULT);
        }
    }

    /** Returns when this machine's builds and engines have ended. */
    @Override
    public void close() {
        Threads.stop(loops);
        Threads.stop(List.copyOf(inHand.values()));
    }
}
