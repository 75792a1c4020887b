package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.ExpertNoise;
import dev.paceproof.simulator.serving.Chunk.Usage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One admitted request, handed out in chunks as they fall due. Every deadline counts from the moment the request got
 * its slot, so a late chunk does not delay the next. Closing it frees the slot.
 */
public final class Generation implements AutoCloseable {
    private static final Set<Fault> NEED_THE_MIDDLE =
            Set.of(Fault.OVERSTATE, Fault.STOP_EARLY, Fault.STALL, Fault.CRASH, Fault.HANG, Fault.STREAM_ERROR);

    private final Engine engine;
    private final Job job;
    private final Set<Fault> faults;
    private final Answer answer;
    private final Runnable release;
    private final long startNanos;
    private final int cachedTokens;
    private final boolean instant;

    /** The answer as it would have been whole, written in advance only where a fault needs to know its middle. */
    private final @Nullable Answer whole;

    private boolean pastTheMiddle;
    private boolean opened;
    private long stalledNanos;
    private long prefillNanos = -1;
    private long previousChunkNanos;

    Generation(
            Engine engine,
            Shortcuts.Work work,
            Set<Fault> faults,
            long seed,
            long startNanos,
            int cachedTokens,
            Runnable release) {
        this.release = release;
        this.engine = engine;
        this.job = work.job();
        this.instant = work.instant();
        this.faults = faults;
        this.startNanos = startNanos;
        this.cachedTokens = cachedTokens;

        ExpertNoise experts = engine.drawExpertNoise();
        answer = new Answer(engine, work, faults, seed, experts);
        whole = Collections.disjoint(faults, NEED_THE_MIDDLE) ? null : new Answer(engine, work, faults, seed, experts);
        while (whole != null && whole.finish() == null) {
            whole.next();
        }
    }

    /**
     * Blocks until the next chunk is due. The last one has a finish.
     *
     * @throws Refusal if the stream is to end in an error
     */
    public Chunk next() throws InterruptedException {
        Pace pace = engine.settings().pace();
        boolean first = !opened;
        opened = true;
        if (first && (faults.contains(Fault.EARLY_CHUNK) || faults.contains(Fault.DROP))) {
            return new Chunk(
                    List.of(),
                    "",
                    new Usage(job.prompt().length, cachedTokens, 0, 0, 0, 0),
                    faults.contains(Fault.DROP) ? Finish.END_TOKEN : null);
        }
        var steps = new ArrayList<Step>();
        while (answer.finish() == null && (steps.size() < pace.tokensPerChunk() || answer.midStep())) {
            steps.add(answer.next());
            endEarlyIfPlanted();
        }
        boolean pads = faults.contains(Fault.PAD_EMPTY) || faults.contains(Fault.PAD_FILLER);
        int computed = pads ? Math.min(answer.length(), job.maxTokens() / 2) : answer.length();
        long dueNanos = startNanos + (instant ? 0 : pace.dueNanos(job, cachedTokens, Math.max(0, computed - 1)));
        sleepUntil(dueNanos + stalledNanos);
        if (whole != null && !pastTheMiddle && (answer.length() > whole.length() / 2 || answer.finish() != null)) {
            pastTheMiddle = true;
            breakIfPlanted(dueNanos);
        }
        Usage usage = account(steps.size());
        String text = answer.releaseText();
        return faults.contains(Fault.EMPTY) || (faults.contains(Fault.PAD_EMPTY) && computed < answer.length())
                ? new Chunk(List.of(), "", usage, answer.finish())
                : new Chunk(steps, text, usage, answer.finish());
    }

    /** Blocks until the answer is complete, and gives it as one chunk. */
    public Chunk all() throws InterruptedException {
        var steps = new ArrayList<Step>();
        var text = new StringBuilder();
        Chunk chunk;
        do {
            chunk = next();
            steps.addAll(chunk.steps());
            text.append(chunk.text());
        } while (chunk.finish() == null);
        return new Chunk(steps, text.toString(), chunk.usage(), chunk.finish());
    }

    public boolean suffers(Fault fault) {
        return faults.contains(fault);
    }

    @Override
    public void close() {
        release.run();
    }

    private void endEarlyIfPlanted() {
        if (whole == null || answer.length() < whole.length() / 2) {
            return;
        }
        if (faults.contains(Fault.OVERSTATE)) {
            answer.cutShort(whole.finish());
        } else if (faults.contains(Fault.STOP_EARLY)) {
            answer.cutShort(Finish.END_TOKEN);
        }
    }

    private void breakIfPlanted(long dueNanos) throws InterruptedException {
        if (faults.contains(Fault.STALL)) {
            stalledNanos = engine.settings().faults().stallNanos();
            sleepUntil(dueNanos + stalledNanos);
        }
        if (faults.contains(Fault.CRASH)) {
            engine.crash();
            throw new InterruptedException("the server crashed");
        }
        if (faults.contains(Fault.HANG)) {
            Thread.sleep(Long.MAX_VALUE);
        }
        if (faults.contains(Fault.STREAM_ERROR)) {
            throw new Refusal(500, "the engine failed while decoding (simulated fault: stream-error)");
        }
    }

    private Usage account(int newTokens) {
        long elapsedNanos = System.nanoTime() - startNanos;
        if (prefillNanos < 0) {
            prefillNanos = elapsedNanos;
            engine.statistics().recordFirstStep(job.prompt().length - cachedTokens + newTokens);
        } else {
            engine.statistics().recordLaterStep(elapsedNanos - previousChunkNanos, newTokens);
        }
        previousChunkNanos = elapsedNanos;
        var usage = new Usage(
                job.prompt().length,
                cachedTokens,
                claimedTokens(),
                startNanos - job.arrivalNanos(),
                prefillNanos,
                elapsedNanos - prefillNanos);
        if (answer.finish() != null) {
            engine.statistics().recordRequest(usage);
        }
        return usage;
    }

    private int claimedTokens() {
        if (whole == null || !faults.contains(Fault.OVERSTATE)) {
            return answer.length();
        }
        return answer.finish() == null ? 2 * answer.length() : whole.length();
    }

    private static void sleepUntil(long deadlineNanos) throws InterruptedException {
        do {
            LockSupport.parkNanos(deadlineNanos - System.nanoTime());
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        } while (deadlineNanos - System.nanoTime() > 0);
    }
}
