package dev.paceproof.api.client;

/**
 * A server failed at a request that was right: it answered with a 5xx, broke off, or gave something other than what
 * the route promises. The command line prints the message alone and exits 5.
 */
public final class ServerFailure extends RuntimeException {
    public ServerFailure(String sentence) {
        super(sentence);
    }

    public ServerFailure(String sentence, Throwable cause) {
        super(sentence, cause);
    }
}
