package dev.paceproof.load.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;

/**
 * A server on loopback for the client to rehearse against. It gives its responses in turn, each as a list of writes,
 * and takes a closing brace at the end of a read for the end of a request.
 */
public final class CannedServer implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";

    private final Loop loop = Loop.forLoad(0);
    private final List<List<ByteBuf>> responses;
    private final Channel listener;
    private int turn;

    public CannedServer(List<List<String>> writes) throws IOException, InterruptedException {
        responses = writes.stream()
                .map(response -> response.stream()
                        .map(write -> Unpooled.wrappedBuffer(write.getBytes(UTF_8)))
                        .toList())
                .toList();
        ChannelFuture bound = loop.serverBootstrap()
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new Responder());
                    }
                })
                .bind(LOOPBACK, 0)
                .await();
        if (!bound.isSuccess()) {
            throw new IOException("cannot listen on loopback", bound.cause());
        }
        listener = bound.channel();
    }

    public URI url() {
        return URI.create("http://" + LOOPBACK + ":" + ((InetSocketAddress) listener.localAddress()).getPort());
    }

    @Override
    public void close() {
        Connection.close(listener);
    }

    private void write(Channel channel, List<ByteBuf> writes, int next) {
        ByteBuf bytes = writes.get(next);
        var _ = channel.writeAndFlush(
                channel.alloc().directBuffer(bytes.capacity()).writeBytes(bytes.array()), channel.voidPromise());
        if (next + 1 < writes.size()) {
            loop.schedule(() -> write(channel, writes, next + 1), 1);
        }
    }

    private final class Responder extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf bytes = (ByteBuf) message;
            boolean whole = bytes.getByte(bytes.writerIndex() - 1) == '}';
            bytes.release();
            if (whole) {
                write(context.channel(), responses.get(turn++ % responses.size()), 0);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            Connection.close(context.channel());
        }
    }
}
