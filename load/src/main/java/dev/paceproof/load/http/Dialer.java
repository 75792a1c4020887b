package dev.paceproof.load.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.ssl.SslHandler;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Opens connections to one server. It tries each of the host's addresses, and dials again after a few round trips of
 * silence: a server with a full backlog drops the attempt, and the kernel would wait a second before the next.
 */
final class Dialer {
    private static final int LEAST_PATIENCE_MS = 25;
    private static final int MOST_PATIENCE_MS = 4000;

    private final Address address;
    private final Tls tls;
    private volatile List<InetAddress> hosts = List.of();
    private volatile int preferredHost;
    private volatile int roundTripMs;

    Dialer(Address address, Tls tls) {
        this.address = address;
        this.tls = tls;
    }

    /** Does what may block, which an event loop must not. */
    void prepare() {
        if (address.secure()) {
            tls.load();
        }
        if (hosts.isEmpty()) {
            try {
                hosts = List.of(InetAddress.getAllByName(address.host()));
            } catch (UnknownHostException e) {
                hosts = List.of();
            }
        }
    }

    int roundTripMs() {
        return roundTripMs;
    }

    /** The future completes on the loop, never before this returns. Cancelling it gives up the attempt. */
    CompletableFuture<Channel> dial(Loop loop) {
        CompletableFuture<Channel> result = new CompletableFuture<>();
        loop.execute(() -> {
            if (hosts.isEmpty()) {
                result.completeExceptionally(failure("unknown host"));
            } else {
                attempt(loop, preferredHost, hosts.size(), LEAST_PATIENCE_MS + 4 * roundTripMs, result);
            }
        });
        return result;
    }

    private void attempt(Loop loop, int host, int refusalsLeft, int patienceMs, CompletableFuture<Channel> result) {
        long startNs = System.nanoTime();
        ChannelFuture connecting = loop.bootstrap(address.secure())
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, patienceMs)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {}
                })
                .connect(hosts.get(host), address.port());
        connecting.addListener(done -> loop.guard(() -> {
            int nextHost = (host + 1) % hosts.size();
            if (result.isDone()) {
                Connection.close(connecting.channel());
            } else if (done.isSuccess()) {
                preferredHost = host;
                roundTripMs = (int) TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNs);
                secure(loop, connecting.channel(), result);
            } else if (isClientFailure(done.cause())) {
                loop.fail(done.cause());
            } else if (done.cause() instanceof ConnectTimeoutException) {
                attempt(loop, nextHost, refusalsLeft, Math.min(MOST_PATIENCE_MS, patienceMs * 3 / 2), result);
            } else if (refusalsLeft > 1) {
                attempt(loop, nextHost, refusalsLeft - 1, patienceMs, result);
            } else {
                result.completeExceptionally(failure(Connection.reason(done.cause())));
            }
        }));
    }

    /** An IPv6 address on a host without IPv6 is only one more address that cannot be reached. */
    private static boolean isClientFailure(Throwable cause) {
        return !(cause instanceof UnsupportedAddressTypeException) && Connection.isClientFailure(cause);
    }

    private void secure(Loop loop, Channel channel, CompletableFuture<Channel> result) {
        if (!address.secure()) {
            result.complete(channel);
            return;
        }
        SslHandler handler = tls.handler(channel.alloc(), address);
        Handshake.watch(channel, handler, result, cause -> {
            if (Connection.isClientFailure(cause)) {
                loop.fail(cause);
            }
            return failure("TLS failed: " + Connection.reason(cause));
        });
    }

    /** Names no port, so that the same failure reads the same in every launch. */
    private ConnectException failure(String reason) {
        return new ConnectException("cannot connect to " + address.host() + ": " + reason);
    }
}
