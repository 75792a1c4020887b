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

/** The threads that run each step as it falls due: one for the quick gates, and one for each piece of work that is dispatched. */
public final class StageScheduler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StageScheduler.class);

    private static final Duration IDLE = Duration.ofMillis(300);
    private static final Duration AFTER_FAULT = Duration.ofSeconds(5);

    private final StageContext context;
    private final Semaphore free;
    private final RoundRetries roundRetries = new RoundRetries();
    private final List<Thread> loops = new ArrayList<>();
    private final Map<String, Thread> underWay = new ConcurrentHashMap<>();
    private final AtomicReference<String> lastFault = new AtomicReference<>("");

    public StageScheduler(StageContext context) {
        this.context = context;
        free = new Semaphore(context.dispatcher().parallelism());
    }

    Optional<DueStep> quick() {
        return new SubmissionStages(context).due(false, Set.of());
    }

    /** A round that is due goes before any build, or a stream of patches would keep all rounds off. */
    Optional<DueStep> heavy(Set<String> busy) {
        return new RoundStages(context, roundRetries)
                .due(busy)
                .or(() -> new CampaignOpener(context).due(busy))
                .or(() -> new SubmissionStages(context).due(true, busy));
    }

    public void start() {
        loops.add(loop(
                "gates",
                () -> quick().map(DueStep::work)
                        .orElse(() -> Thread.sleep(IDLE))
                        .run()));
        loops.add(loop("dispatch", this::dispatch));
    }

    public boolean alive() {
        return loops.stream().allMatch(Thread::isAlive);
    }

    /** The steps under way are noted before the database is read, so one that has just ended is not seen as due. */
    private void dispatch() throws InterruptedException {
        free.acquire();
        Optional<DueStep> due = Optional.empty();
        try {
            due = heavy(Set.copyOf(underWay.keySet()));
        } finally {
            due.ifPresentOrElse(this::begin, free::release);
        }
        Thread.sleep(due.isPresent() ? Duration.ZERO : IDLE);
    }

    private void begin(DueStep step) {
        Thread thread = Thread.ofPlatform().daemon().name("step-" + step.key()).unstarted(() -> {
            try {
                attempt(step.work());
            } catch (InterruptedException _) {
                // It is done again at the next start.
            } finally {
                underWay.remove(step.key());
                free.release();
            }
        });
        underWay.put(step.key(), thread);
        thread.start();
    }

    private Thread loop(String name, DueStep.Work work) {
        return Thread.ofPlatform().daemon().name(name).start(() -> {
            try {
                while (true) {
                    attempt(work);
                }
            } catch (InterruptedException _) {
                // The step under way is done again at the next start.
            }
        });
    }

    private void attempt(DueStep.Work work) throws InterruptedException {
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
        Threads.stop(List.copyOf(underWay.values()));
    }
}
