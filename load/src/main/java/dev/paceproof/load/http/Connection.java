package dev.paceproof.load.http;

import dev.paceproof.evidence.input.Shortage;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * One connection, which carries one exchange at a time. Confined to its loop.
 *
 * <p>A server may close a waiting connection just as a request leaves on it. That request may be sent again only if
 * the server never read it, and TCP tells which it was: a socket that is closed with bytes unread, or gets bytes once
 * closed, answers with a reset, while one that read them all just ends its stream. A reset that follows the end of the
 * stream shows only as a failing write, so after a short wait one blank line is written to find out.
 */
final class Connection extends ChannelInboundHandlerAdapter {
    private static final long RESET_WAIT_NS = 50_000_000;
    private static final long PROMPT_NS = 1_000_000_000;
    /** How long the end of the framing may trail the end of the answer. */
    private static final long LINGER_NS = 100_000_000;

    private static final Pattern NATIVE_NOISE =
            Pattern.compile("^\\w+\\(\\.\\.\\) failed[^:]*: |: [^ ]*/[\\[\\d][^ ]*$");

    private final ConnectionPool pool;
    private final Channel channel;
    private final ResponseDecoder decoder = new ResponseDecoder();
    private @Nullable Exchange exchange;
    private @Nullable Runnable cancelLinger;
    private boolean mayBeStale;
    private boolean heard;
    private boolean lost;
    private int answers;
    private long sentNs;
    private long idleSinceNs;

    Connection(ConnectionPool pool, Channel channel) {
        this.pool = pool;
        this.channel = channel;
        channel.pipeline().addLast(this);
    }

    void send(Exchange next) {
        exchange = next;
        next.connection = this;
        heard = false;
        decoder.expect(next.listener);
        ByteBuf bytes = channel.alloc().directBuffer(next.request.length).writeBytes(next.request);
        sentNs = System.nanoTime();
        next.listener.onSent(sentNs);
        var _ = channel.writeAndFlush(bytes, channel.voidPromise());
    }

    void idleFrom(long nowNs) {
        idleSinceNs = nowNs;
        mayBeStale = true;
    }

    long idleSinceNs() {
        return idleSinceNs;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        long nowNs = System.nanoTime();
        ByteBuf bytes = (ByteBuf) message;
        Exchange current = exchange;
        if (current == null) {
            // Such as a 408 before the server hangs up.
            bytes.release();
            lose(null);
            return;
        }
        boolean firstRead = !heard;
        heard = true;
        try {
            decode(bytes, nowNs);
        } catch (ProtocolException e) {
            end(nowNs, current.listener.satisfied() ? null : e, false);
            return;
        } finally {
            bytes.release();
        }
        boolean reusable = decoder.keepsAlive() && pool.mayReuseAfter(answers + 1);
        if (decoder.complete()) {
            end(nowNs, null, reusable);
        } else if (current.listener.satisfied()) {
            linger(nowNs, reusable);
        } else if (firstRead) {
            Loop.acknowledgePromptly(channel);
        }
    }

    private void decode(ByteBuf bytes, long nowNs) throws ProtocolException {
        byte[] scratch = pool.loop().scratch();
        while (bytes.isReadable()) {
            int length = Math.min(scratch.length, bytes.readableBytes());
            bytes.readBytes(scratch, 0, length);
            decoder.feed(scratch, 0, length, nowNs);
        }
    }

    private void linger(long nowNs, boolean reusable) {
        if (!reusable) {
            end(nowNs, null, false);
        } else if (cancelLinger == null) {
            Loop.acknowledgePromptly(channel);
            cancelLinger = pool.loop().schedule(this::stopLingering, LINGER_NS);
        }
    }

    private void stopLingering() {
        // Or every request would hold its slot this long.
        pool.reuseNoneAfter(1);
        end(System.nanoTime(), null, false);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            lose(null);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        lose(null);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (isClientFailure(cause)) {
            pool.loop().fail(cause);
            abandon();
        } else {
            lose(cause);
        }
    }

    /** All that a server or the network can cause is an {@link IOException}, which TLS wraps in an exception of Netty's. */
    static boolean isClientFailure(Throwable failure) {
        Throwable cause = failure instanceof DecoderException ? failure.getCause() : failure;
        // A TLS message can quote the server's certificate, and so says nothing sure about this host.
        return cause instanceof SSLException
                ? cause.getCause() instanceof Error
                : !(cause instanceof IOException) || Shortage.behind(cause).isPresent();
    }

    private void lose(@Nullable Throwable cause) {
        if (lost) {
            return;
        }
        lost = true;
        long nowNs = System.nanoTime();
        Exchange current = exchange;
        if (!(heard && current != null) && answers > 0 && nowNs - idleSinceNs < PROMPT_NS) {
            // A server that hangs up unannounced after so many answers will do it again.
            pool.reuseNoneAfter(answers);
        }
        if (current == null) {
            pool.forget(this);
            abandon();
        } else if (heard) {
            boolean whole = current.listener.satisfied() || (cause == null && decoder.endsByClosing());
            end(nowNs, whole ? null : broken("in the middle of the response", cause), false);
        } else if (mayBeStale && nowNs - sentNs < PROMPT_NS + 2 * pool.roundTripNs()) {
            resendIfUnread(current, cause, nowNs);
        } else {
            end(nowNs, broken("with no response", cause), false);
        }
    }

    private void resendIfUnread(Exchange current, @Nullable Throwable cause, long lostNs) {
        if (cause instanceof IOException && !(cause instanceof SSLException)) {
            abandon();
            pool.dialFor(current);
            return;
        }
        pool.loop().schedule(() -> testForReset(current, lostNs), RESET_WAIT_NS + 2 * pool.roundTripNs());
    }

    private void testForReset(Exchange current, long lostNs) {
        ChannelHandlerContext belowTls = channel.pipeline().firstContext();
        if (exchange == null) {
            return;
        }
        if (belowTls == null) {
            abandon();
            pool.dialFor(current);
            return;
        }
        belowTls.writeAndFlush(channel.alloc().directBuffer(2).writeByte('\r').writeByte('\n'))
                .addListener(write -> pool.loop().guard(() -> {
                    if (write.isSuccess()) {
                        end(lostNs, broken("with no response", null), false);
                    } else if (exchange != null) {
                        abandon();
                        pool.dialFor(current);
                    }
                }));
    }

    private void end(long nowNs, @Nullable IOException failure, boolean reusable) {
        Exchange current = exchange;
        if (current == null) {
            return;
        }
        if (reusable) {
            detach();
            answers++;
            pool.keep(this, nowNs);
        } else {
            abandon();
        }
        pool.end(current, nowNs, failure);
    }

    /** Closes the connection, and tells nobody. */
    void abandon() {
        lost = true;
        detach();
        close(channel);
    }

    private void detach() {
        if (exchange != null) {
            exchange.connection = null;
            exchange = null;
        }
        if (cancelLinger != null) {
            cancelLinger.run();
            cancelLinger = null;
        }
    }

    static void close(Channel channel) {
        var _ = channel.close();
    }

    private static IOException broken(String when, @Nullable Throwable cause) {
        return new IOException("the connection closed " + when + (cause == null ? "" : ": " + reason(cause)), cause);
    }

    /** The innermost message, without the system call and the address that transports add to it. */
    static String reason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root.getMessage() == null
                ? root.getClass().getSimpleName()
                : NATIVE_NOISE.matcher(root.getMessage()).replaceAll("");
    }
}
