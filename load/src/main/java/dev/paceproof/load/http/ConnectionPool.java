package dev.paceproof.load.http;

import io.netty.channel.Channel;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The connections of one loop to one server. All but {@link #loop}, {@link #throwIfClientFailed}, {@link #await} and {@link #close} must run on that loop. */
public final class ConnectionPool implements AutoCloseable {
    /** Below the five seconds after which uvicorn and llama.cpp hang up. */
    private static final long IDLE_LIMIT_NS = 3_000_000_000L;

    private static final long FAILURE_POLL_NS = 100_000_000;

    /** Told once how an exchange ended, never before {@link #send} has returned or written. */
    @FunctionalInterface
    public interface Ending {
        void at(long nowNs, @Nullable IOException failure);
    }

    private final Loop loop;
    private final Dialer dialer;
    private final AtomicInteger answersPerConnection;
    private final Duration timeout;
    private final long timeoutNs;
    private final long loopFailuresBefore;
    private final Consumer<ConnectionPool> onClose;
    /**
     * The latest used come first, then those opened ahead, oldest first. That is the order in which a server with few
     * threads is listening to them.
     */
    private final ArrayDeque<Connection> idle = new ArrayDeque<>();
    /** Oldest first, which is also by deadline. */
    private final SequencedSet<Exchange> inFlight = new LinkedHashSet<>();

    private boolean keepsIdle = true;
    private boolean closed;

    ConnectionPool(
            Loop loop,
            Dialer dialer,
            AtomicInteger answersPerConnection,
            Duration timeout,
            Consumer<ConnectionPool> onClose) {
        this.loop = loop;
        this.dialer = dialer;
        this.answersPerConnection = answersPerConnection;
        this.timeout = timeout;
        this.timeoutNs = TimeUnit.NANOSECONDS.convert(timeout);
        this.onClose = onClose;
        this.loopFailuresBefore = loop.failures();
    }

    /**
     * Throws if the client itself has failed since this pool was made. An exchange may then never end, and one that has
     * ended says nothing of the server, so whoever waits for one must ask this as it waits, and once more afterwards.
     */
    public void throwIfClientFailed() {
        loop.throwIfFailedSince(loopFailuresBefore);
    }

    /** Waits for something that the loop will do, unless the client fails first. False when the time runs out. */
    public boolean await(CountDownLatch done, Duration limit) throws InterruptedException {
        long startNs = System.nanoTime();
        long limitNs = TimeUnit.NANOSECONDS.convert(limit);
        while (true) {
            long leftNs = limitNs - (System.nanoTime() - startNs);
            boolean isDone = done.await(Math.min(leftNs, FAILURE_POLL_NS), TimeUnit.NANOSECONDS);
            throwIfClientFailed();
            if (isDone || leftNs <= FAILURE_POLL_NS) {
                return isDone;
            }
        }
    }

    public Loop loop() {
        return loop;
    }

    /** Opens as many of these connections as the server takes readily, and then runs the task. */
    public void openAhead(int connections, Runnable then) {
        new Opener(loop, dialer, connections, this::adopt, () -> {
                    long nowNs = System.nanoTime();
                    idle.forEach(connection -> connection.idleFrom(nowNs));
                    then.run();
                })
                .start();
    }

    private boolean adopt(Channel channel) {
        if (closed) {
            Connection.close(channel);
        } else {
            idle.addLast(new Connection(this, channel));
        }
        return !closed;
    }

    public void send(byte[] request, ResponseListener listener, Ending ending) {
        Exchange exchange = new Exchange(request, listener, ending, System.nanoTime());
        inFlight.add(exchange);
        Connection connection = idle.pollFirst();
        if (connection != null) {
            connection.send(exchange);
        } else if (closed) {
            loop.execute(this::dropAll);
        } else {
            dialFor(exchange);
        }
    }

    void dialFor(Exchange exchange) {
        exchange.dialing = dialer.dial(loop);
        var _ = exchange.dialing.whenComplete((channel, failure) -> loop.guard(() -> {
            if (channel != null) {
                new Connection(this, channel).send(exchange);
            } else if (failure instanceof IOException refusal) {
                end(exchange, System.nanoTime(), refusal);
            }
        }));
    }

    /** Ends exchanges that are past their deadline, and closes a connection that has idled too long. */
    public void sweep(long nowNs) {
        while (!inFlight.isEmpty() && nowNs - inFlight.getFirst().startedNs >= timeoutNs) {
            Exchange oldest = inFlight.getFirst();
            abort(oldest, nowNs, oldest.listener.satisfied() ? null : new ReplyTimeoutException(timeout));
        }
        // A few at a time, since closing hundreds at once would hold up reads.
        for (int i = 0; i < 8 && !idle.isEmpty() && nowNs - idle.getLast().idleSinceNs() > IDLE_LIMIT_NS; i++) {
            idle.removeLast().abandon();
        }
    }

    /** For when no more requests will come: an idle connection may hold the thread that another is waiting for. */
    public void keepNoneIdle() {
        keepsIdle = false;
        closeOneIdle();
    }

    private void closeOneIdle() {
        Connection connection = idle.pollFirst();
        if (connection != null) {
            connection.abandon();
            loop.schedule(this::closeOneIdle, 1);
        }
    }

    private void abort(Exchange exchange, long nowNs, @Nullable IOException failure) {
        if (exchange.connection != null) {
            exchange.connection.abandon();
        } else if (exchange.dialing != null) {
            exchange.dialing.cancel(false);
        }
        end(exchange, nowNs, failure);
    }

    void end(Exchange exchange, long nowNs, @Nullable IOException failure) {
        if (inFlight.remove(exchange)) {
            exchange.ending.at(nowNs, failure);
        }
    }

    boolean mayReuseAfter(int answers) {
        return keepsIdle && answers < answersPerConnection.get();
    }

    /** Holds for every connection to this server from now on. */
    void reuseNoneAfter(int answers) {
        answersPerConnection.accumulateAndGet(answers, Math::min);
    }

    void keep(Connection connection, long nowNs) {
        connection.idleFrom(nowNs);
        idle.addFirst(connection);
    }

    void forget(Connection connection) {
        idle.remove(connection);
    }

    long roundTripNs() {
        return TimeUnit.MILLISECONDS.toNanos(dialer.roundTripMs());
    }

    /** Closes every connection soon, and fails what is in flight. */
    @Override
    public void close() {
        onClose.accept(this);
        loop.execute(this::dropAll);
    }

    private void dropAll() {
        closed = true;
        keepsIdle = false;
        while (!idle.isEmpty()) {
            idle.removeFirst().abandon();
        }
        for (Exchange exchange : List.copyOf(inFlight)) {
            abort(exchange, System.nanoTime(), new IOException("the client closed the connection"));
        }
    }
}
