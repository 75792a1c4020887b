package dev.paceproof.load.http;

/** Takes one response as it arrives, on an event loop, so it must not block. */
public interface ResponseListener {
    /** The request is being written. Called again if it had to move to another connection. */
    default void onSent(long nowNs) {}

    void onStatus(int status);

    /** After the status, where that names another address. */
    default void onRedirect(String location) {}

    /** The next piece of the body, without its framing. The array is reused once this returns. */
    void onBody(byte[] bytes, int from, int to, long nowNs);

    /** After all the pieces of one read. What need not be done for each token belongs here. */
    default void afterRead() {}

    /** Whether the rest of the body is of no interest. */
    boolean satisfied();
}
