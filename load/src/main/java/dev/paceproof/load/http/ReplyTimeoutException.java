package dev.paceproof.load.http;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;

/** The response was not complete by the request's deadline. */
public final class ReplyTimeoutException extends IOException {
    public ReplyTimeoutException(Duration timeout) {
        super("timed out after "
                + BigDecimal.valueOf(timeout.toMillis(), 3).stripTrailingZeros().toPlainString() + " s");
    }
}
