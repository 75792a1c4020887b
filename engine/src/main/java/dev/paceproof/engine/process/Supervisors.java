package dev.paceproof.engine.process;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The threads that serve one launch: they copy its output, relay its connections, and watch its memory and limits. When
 * one fails, the engine may die of it or go unmeasured, so the failure is kept for whoever records the launch.
 */
public final class Supervisors {
    private static volatile @Nullable IOException lastFailedRead;

    private final @Nullable IOException failedReadBefore = lastFailedRead;
    private volatile @Nullable Throwable failure;

    /** A read of the system's state failed for want of a file or a process. To every launch now running, a GPU or a process would seem gone. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    static void readFailed(IOException cause) {
        lastFailedRead = cause;
    }

    public void start(String name, Runnable work) {
        Thread.ofPlatform().daemon().name(name).start(() -> {
            try {
                work.run();
            } catch (RuntimeException | Error e) {
                fail(e);
            }
        });
    }

    /** The first failure stands. This allocates nothing, since memory may be what has run out. */
    public synchronized void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    public void throwIfFailed() {
        Throwable cause =
                failure != null ? failure : Objects.equals(lastFailedRead, failedReadBefore) ? null : lastFailedRead;
        if (cause != null) {
            throw new IllegalStateException("The engine could not be supervised: " + cause, cause);
        }
    }
}
