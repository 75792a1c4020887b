package dev.paceproof.simulator.http;

import java.io.IOException;

/** Answers a request, on a virtual thread of its own that is interrupted when the server closes. */
@FunctionalInterface
public interface Handler {
    void handle(Exchange exchange) throws IOException, InterruptedException;
}
