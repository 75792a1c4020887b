package dev.paceproof.simulator.serving;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request that ends in an error, with the HTTP status that says whose fault it is. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** A prompt that is longer than the context. */
    public record Overflow(int promptTokens, int contextTokens) {}

    private final int status;
    private final transient @Nullable Overflow overflow;

    public Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
        this.overflow = null;
    }

    public Refusal(String message, Overflow overflow) {
        super(message, null, false, false);
        this.status = 400;
        this.overflow = overflow;
    }

    public Optional<Overflow> overflow() {
        return Optional.ofNullable(overflow);
    }

    public static Refusal badRequest(String message) {
        return new Refusal(400, message);
    }

    public int status() {
        return status;
    }
}
