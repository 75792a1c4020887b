package dev.paceproof.load.http;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** An event loop: a daemon thread that starts on first use and serves every server for the life of the process. */
public final class Loop {
    static final int READ_BYTES = 64 * 1024;

    private static final boolean EPOLL = Epoll.isAvailable();
    private static final Map<String, Loop> LOOPS = new ConcurrentHashMap<>();

    static {
        // It samples stack traces on the timing path.
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
    }

    private final EventLoop events;
    private final byte[] scratch = new byte[READ_BYTES];
    private final ReadBuffer readBuffer = new ReadBuffer();
    private final AtomicLong failures = new AtomicLong();
    private volatile @Nullable Throwable lastFailure;

    private Loop(String name) {
        events = new MultiThreadIoEventLoopGroup(
                        1,
                        new DefaultThreadFactory(name, true),
                        EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory())
                .next();
    }

    public static Loop forLoad(int number) {
        return named("paceproof-load-" + number);
    }

    /** Probes, scrapes and tokenizer calls have their own loop, so that they delay no timed read. */
    static Loop forUntimedCalls() {
        return named("paceproof-untimed-calls");
    }

    /** An error in Netty's own code ends a loop, and a server's next trial needs a new one. */
    private static Loop named(String name) {
        return LOOPS.compute(name, (_, loop) -> loop == null || loop.events.isShuttingDown() ? new Loop(name) : loop);
    }

    /** Netty and futures only log or hold what a callback throws, and the request would then time out as the server's fault. */
    void guard(Runnable callback) {
        try {
            callback.run();
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    /** Notes a failure of the client's own, for everyone who is using the loop. It allocates nothing. */
    void fail(Throwable cause) {
        lastFailure = cause;
        failures.incrementAndGet();
    }

    long failures() {
        return failures.get();
    }

    void throwIfFailedSince(long failuresBefore) {
        if (failures.get() != failuresBefore) {
            throw new IllegalStateException("The load client failed: " + lastFailure, lastFailure);
        }
        if (events.isShuttingDown()) {
            throw new IllegalStateException(
                    "The load client's event loop has died.",
                    events.terminationFuture().cause());
        }
    }

    public void execute(Runnable task) {
        events.execute(() -> guard(task));
    }

    /** Returns a way to cancel the task. */
    public Runnable schedule(Runnable task, long delayNs) {
        Future<?> scheduled = events.schedule(() -> guard(task), delayNs, TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }

    /** Where this loop copies the bytes of a read to parse them. */
    byte[] scratch() {
        return scratch;
    }

    Bootstrap bootstrap(boolean secure) {
        Bootstrap bootstrap = new Bootstrap()
                .group(events)
                .channelFactory(() -> EPOLL ? new EpollSocketChannel() : new NioSocketChannel())
                .disableResolver()
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.ALLOW_HALF_CLOSURE, true);
        // TLS holds on to partial records, so it cannot share one buffer.
        return secure ? bootstrap : bootstrap.option(ChannelOption.RECVBUF_ALLOCATOR, readBuffer);
    }

    ServerBootstrap serverBootstrap() {
        return new ServerBootstrap()
                .group(events)
                .channelFactory(() -> EPOLL ? new EpollServerSocketChannel() : new NioServerSocketChannel())
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, readBuffer);
    }

    /** A server that leaves Nagle's algorithm on would hold its next token for our delayed acknowledgement, 40 ms. */
    static void acknowledgePromptly(Channel channel) {
        if (EPOLL && channel.isActive()) {
            channel.config().setOption(EpollChannelOption.TCP_QUICKACK, true);
        }
    }
}
