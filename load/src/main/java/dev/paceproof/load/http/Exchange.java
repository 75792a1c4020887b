package dev.paceproof.load.http;

import io.netty.channel.Channel;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request on its way through a pool. */
final class Exchange {
    final byte[] request;
    final ResponseListener listener;
    final ConnectionPool.Ending ending;
    final long startedNs;

    @Nullable
    CompletableFuture<Channel> dialing;

    @Nullable
    Connection connection;

    Exchange(byte[] request, ResponseListener listener, ConnectionPool.Ending ending, long startedNs) {
        this.request = request;
        this.listener = listener;
        this.ending = ending;
        this.startedNs = startedNs;
    }
}
