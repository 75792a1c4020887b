package dev.paceproof.load.http;

import io.netty.channel.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Opens connections before the clock starts. A nearby server gets them one at a time, which its backlog can take. It
 * gives up once the server stops accepting, as one with a single thread soon does.
 */
final class Opener {
    private static final long BUDGET_NS = 2_000_000_000L;
    private static final long STALL_NS = 250_000_000;
    private static final int NEARBY_MS = 2;
    private static final int AT_ONCE_WHEN_FAR = 32;

    private final Loop loop;
    private final Dialer dialer;
    private final Predicate<Channel> adopt;
    private final Runnable then;
    private final List<CompletableFuture<Channel>> dialing = new ArrayList<>();
    private final long startNs = System.nanoTime();
    private long progressNs = startNs;
    private int left;
    private int opened;
    private int quickestMs = Integer.MAX_VALUE;
    private boolean finished;

    Opener(Loop loop, Dialer dialer, int connections, Predicate<Channel> adopt, Runnable then) {
        this.loop = loop;
        this.dialer = dialer;
        this.left = connections;
        this.adopt = adopt;
        this.then = then;
    }

    void start() {
        dialMore();
        watch();
    }

    private void dialMore() {
        int atOnce = opened >= 2 && quickestMs > NEARBY_MS ? AT_ONCE_WHEN_FAR : 1;
        while (left > 0 && dialing.size() < atOnce) {
            left--;
            CompletableFuture<Channel> attempt = dialer.dial(loop);
            dialing.add(attempt);
            var _ = attempt.whenComplete((channel, failure) -> loop.guard(() -> {
                dialing.removeIf(CompletableFuture::isDone);
                if (channel == null || !adopt.test(channel)) {
                    finish();
                    return;
                }
                opened++;
                progressNs = System.nanoTime();
                quickestMs = Math.min(quickestMs, dialer.roundTripMs());
                dialMore();
            }));
        }
        if (dialing.isEmpty()) {
            finish();
        }
    }

    private void watch() {
        long nowNs = System.nanoTime();
        boolean stalled = opened > 0 && nowNs - progressNs > STALL_NS + TimeUnit.MILLISECONDS.toNanos(4L * quickestMs);
        if (stalled || nowNs - startNs > BUDGET_NS) {
            finish();
        } else if (!finished) {
            loop.schedule(this::watch, STALL_NS / 5);
        }
    }

    private void finish() {
        if (!finished) {
            finished = true;
            List.copyOf(dialing).forEach(attempt -> attempt.cancel(false));
            then.run();
        }
    }
}
