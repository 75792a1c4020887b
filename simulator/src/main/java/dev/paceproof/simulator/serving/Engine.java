package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.Hashes;
import dev.paceproof.simulator.language.Prefix;
import dev.paceproof.simulator.language.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** What the requests of one launch share: the model, the slots, the cache and the count that faults go by. */
public final class Engine {
    private final Settings settings;
    private final Runnable crash;
    private final Semaphore slots;
    private final Tokenizer tokenizer = new Tokenizer();
    private final PrefixCache cache = new PrefixCache();
    private final Shortcuts shortcuts = new Shortcuts();
    private final Statistics statistics = new Statistics();
    private final AtomicLong requests = new AtomicLong();
    private final AtomicLong requestsOpenToFaults = new AtomicLong();

    /** {@code crash} ends the server, at once and without a word to its clients. */
    public Engine(Settings settings, Runnable crash) {
        this.settings = settings;
        this.crash = crash;
        this.slots = new Semaphore(settings.slots(), true);
    }

    /**
     * Blocks until the job has a slot.
     *
     * @throws Refusal if the job does not fit the context, or is to fail
     */
    public Generation admit(Job job) throws InterruptedException {
        checkFits(job);
        long number = requests.incrementAndGet();
        Set<Fault> faults = faultsFor(job, number);
        if (faults.contains(Fault.ERROR)) {
            throw new Refusal(500, "the engine failed to schedule the request (simulated fault: error)");
        }
        long startNanos = job.arrivalNanos();
        // Unlike the untimed form, this one does not jump the queue.
        if (!slots.tryAcquire(0, TimeUnit.NANOSECONDS)) {
            slots.acquire();
            startNanos = System.nanoTime();
        }
        Shortcuts.Work work = shortcuts.plan(job, faults);
        String salt = job.cacheSalt();
        int cachedTokens =
                settings.prefixCache() && salt != null ? cache.add(work.job().prompt(), salt) : 0;
        long seed = job.seed().orElse(Hashes.extend(settings.seed(), number));
        return new Generation(this, work, faults, seed, startNanos, cachedTokens);
    }

    /** Scores the tokens from index {@code first} on, each exactly as generating it would have. */
    public List<Step> score(int[] tokens, int first) {
        var steps = new ArrayList<Step>();
        Prefix prefix = Prefix.of(tokens, Math.min(first, tokens.length), tokenizer);
        for (int i = first; i < tokens.length; i++) {
            steps.add(new Step(tokens[i], settings.model().after(prefix)));
            // A skill starts where a turn opens, which is always after a line break.
            prefix = tokens[i] == '\n' && i < Prefix.MOST_TOKENS_READ
                    ? Prefix.of(tokens, i + 1, tokenizer)
                    : prefix.then(tokens[i]);
        }
        return steps;
    }

    public Settings settings() {
        return settings;
    }

    public Tokenizer tokenizer() {
        return tokenizer;
    }

    public Statistics statistics() {
        return statistics;
    }

    public int running() {
        return settings.slots() - slots.availablePermits();
    }

    public int waiting() {
        return slots.getQueueLength();
    }

    void freeSlot() {
        slots.release();
    }

    void crash() {
        crash.run();
    }

    private void checkFits(Job job) {
        if (job.prompt().length == 0) {
            throw Refusal.badRequest("the prompt is empty");
        }
        if ((long) job.prompt().length + job.maxTokens() > settings.contextTokens()) {
            throw Refusal.badRequest("This model's maximum context length is " + settings.contextTokens()
                    + " tokens, but the request has " + job.prompt().length + " in its prompt and asks for "
                    + job.maxTokens() + " more. Shorten either, or raise --context-tokens.");
        }
    }

    private Set<Fault> faultsFor(Job job, long number) {
        FaultPlan plan = settings.faults();
        boolean hit = plan.reaches(job, number, running() + 1)
                && requestsOpenToFaults.incrementAndGet() % plan.every() == 0
                && Hashes.uniform(Hashes.extend(~settings.seed(), number)) < plan.share();
        return hit ? plan.kinds() : Set.of();
    }
}
