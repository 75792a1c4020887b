package dev.paceproof.load.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Sees a TLS handshake through, and then leaves the pipeline. */
final class Handshake extends ChannelInboundHandlerAdapter {
    private final CompletableFuture<Channel> result;
    private final Function<Throwable, IOException> describe;

    private Handshake(CompletableFuture<Channel> result, Function<Throwable, IOException> describe) {
        this.result = result;
        this.describe = describe;
    }

    static void watch(
            Channel channel,
            SslHandler tls,
            CompletableFuture<Channel> result,
            Function<Throwable, IOException> describe) {
        var _ = result.whenComplete((opened, failure) -> {
            if (failure != null) {
                Connection.close(channel);
            }
        });
        channel.pipeline().addLast(new NoFarewell(tls), tls, new Handshake(result, describe));
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent completion) {
            if (completion.isSuccess()) {
                context.pipeline().remove(this);
                result.complete(context.channel());
            } else {
                exceptionCaught(context, completion.cause());
            }
        } else if (event instanceof ChannelInputShutdownEvent) {
            exceptionCaught(context, new IOException("the server hung up"));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        result.completeExceptionally(describe.apply(
                cause instanceof NotSslRecordException
                        ? new IOException("the server does not speak it; try http://")
                        : cause));
    }

    /**
     * Sends nothing once the server has said goodbye. Our own goodbye would draw a reset, which {@link Connection}
     * would take as proof that a request went unread.
     */
    private static final class NoFarewell extends ChannelOutboundHandlerAdapter {
        private final SslHandler tls;

        NoFarewell(SslHandler tls) {
            this.tls = tls;
        }

        @Override
        public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
            if (tls.engine().isInboundDone()) {
                ReferenceCountUtil.release(message);
                promise.trySuccess();
            } else {
                var _ = context.write(message, promise);
            }
        }
    }
}
