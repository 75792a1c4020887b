package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.ExpertNoise;
import dev.paceproof.simulator.language.Hashes;
import dev.paceproof.simulator.language.Prefix;
import dev.paceproof.simulator.language.PromptReader;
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
    private final Tokenizer tokenizer;
    private final PromptReader reader;
    private final Batch batch = new Batch();
    private final AtomicLong noiseDraws = new AtomicLong();
    private final PrefixCache cache = new PrefixCache();
    private final Shortcuts shortcuts = new Shortcuts();
    private final Statistics statistics = new Statistics();
    private final AtomicLong requests = new AtomicLong();
    private final AtomicLong requestsOpenToFaults = new AtomicLong();

    /** {@code crash} ends the server, at once and without a word to its clients. */
    public Engine(Settings settings, Runnable crash) {
        this.settings = settings;
        this.crash = crash;
        this.tokenizer = new Tokenizer(settings.language().thinks());
        this.reader = new PromptReader(settings.language(), tokenizer);
        this.slots = new Semaphore(settings.slots(), true);
    }

    /**
     * Blocks until the job has a slot.
     *
     * @throws Refusal if the job does not fit the context, or is to fail
     */
    public Generation admit(Job job) throws InterruptedException {
        checkFits(job);
        double lengthRatio = batch.join(job.prompt().length);
        try {
            return start(job, lengthRatio);
        } catch (Refusal | InterruptedException e) {
            batch.leave(job.prompt().length);
            throw e;
        }
    }

    private Generation start(Job job, double lengthRatio) throws InterruptedException {
        long number = requests.incrementAndGet();
        // A fault that goes by the cache must see the very lookup that the reply reports.
        boolean looksUpFirst = settings.faults().cached() != FaultPlan.Cached.REGARDLESS;
        PrefixCache.Lookup early = looksUpFirst ? lookUp(job) : PrefixCache.Lookup.MISS;
        Set<Fault> faults = faultsFor(job, number, lengthRatio, early);
        if (faults.contains(Fault.ERROR)) {
            throw new Refusal(500, "the engine failed to schedule the request (simulated fault: error)");
        }
        long startNanos = job.arrivalNanos();
        // Unlike the untimed form, this one does not jump the queue.
        if (!slots.tryAcquire(0, TimeUnit.NANOSECONDS)) {
            slots.acquire();
            startNanos = System.nanoTime();
        }
        Shortcuts.Work work = shortcuts.plan(job, faults, settings.faults().sizes());
        int cachedTokens = (looksUpFirst ? early : lookUp(work.job())).tokens();
        long seed = job.seed().orElse(Hashes.extend(settings.seed(), number));
        return new Generation(this, work, faults, seed, startNanos, cachedTokens, () -> {
            batch.leave(job.prompt().length);
            slots.release();
        });
    }

    private PrefixCache.Lookup lookUp(Job job) {
        String salt = job.cacheSalt();
        return settings.prefixCache() && salt != null ? cache.add(job.prompt(), salt) : PrefixCache.Lookup.MISS;
    }

    /** Scores the tokens from index {@code first} on, each exactly as generating it would have. */
    public List<Step> score(int[] tokens, int first) {
        var steps = new ArrayList<Step>();
        ExpertNoise experts = drawExpertNoise();
        Prefix prefix = reader.read(tokens, Math.min(first, tokens.length));
        for (int i = first; i < tokens.length; i++) {
            steps.add(new Step(tokens[i], settings.model().after(prefix, experts), ""));
            prefix = reader.extend(prefix, tokens, i);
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

    PromptReader reader() {
        return reader;
    }

    /** A request's seed does not decide it, as it does not in a real engine. */
    ExpertNoise drawExpertNoise() {
        return settings.expertNoise()
                ? ExpertNoise.drawn(Hashes.extend(settings.seed(), noiseDraws.incrementAndGet()))
                : ExpertNoise.NONE;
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

    private Set<Fault> faultsFor(Job job, long number, double lengthRatio, PrefixCache.Lookup lookup) {
        FaultPlan plan = settings.faults();
        boolean hit = plan.reaches(job, number, running() + 1, lengthRatio, lookup)
                && requestsOpenToFaults.incrementAndGet() % plan.every() == 0
                && Hashes.uniform(Hashes.extend(~settings.seed(), number)) < plan.share();
        return hit ? plan.kinds() : Set.of();
    }
}
