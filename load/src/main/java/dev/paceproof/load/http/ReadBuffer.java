package dev.paceproof.load.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;

/**
 * One buffer for every plain connection of a loop, since each read is consumed before the next. A connection gets one
 * read a turn, so that a fast stream cannot make the others' bytes look late.
 */
final class ReadBuffer extends DefaultMaxMessagesRecvByteBufAllocator {
    private final ByteBuf buffer = Unpooled.directBuffer(Loop.READ_BYTES, Loop.READ_BYTES);

    ReadBuffer() {
        super(1);
    }

    @Override
    public ExtendedHandle newHandle() {
        return new MaxMessageHandle() {
            @Override
            public ByteBuf allocate(ByteBufAllocator unused) {
                return buffer.clear().retain();
            }

            @Override
            public int guess() {
                return Loop.READ_BYTES;
            }
        };
    }
}
