package dev.paceproof.load.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.dialects.spi.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Gathers a body in memory, up to a limit. */
final class ReplyCollector implements ResponseListener {
    static final int MAX_BODY_MIB = 64;

    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private boolean awaitingBrace;
    private boolean unwanted;
    private boolean tooLarge;
    private int status;

    ReplyCollector(boolean objectsOnly) {
        awaitingBrace = objectsOnly;
    }

    @Override
    public void onStatus(int status) {
        this.status = status;
    }

    @Override
    public void onBody(byte[] bytes, int from, int to, long nowNs) {
        for (int i = from; awaitingBrace && i < to; i++) {
            if (bytes[i] > ' ') {
                awaitingBrace = false;
                unwanted = bytes[i] != '{';
            }
        }
        tooLarge |= body.size() + (to - from) > MAX_BODY_MIB << 20;
        if (!satisfied()) {
            body.write(bytes, from, to - from);
        }
    }

    @Override
    public boolean satisfied() {
        return unwanted || tooLarge;
    }

    Reply reply() throws IOException {
        if (tooLarge) {
            throw new IOException("the reply is larger than " + MAX_BODY_MIB + " MiB");
        }
        return new Reply(status, body.toString(UTF_8));
    }
}
