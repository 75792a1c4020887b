package dev.paceproof.testing.services;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** The address on which every server of a test listens. */
final class Loopback {
    static final String HOST = "127.0.0.1";

    private Loopback() {}

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.ofLiteral(HOST))) {
            return socket.getLocalPort();
        }
    }

    static boolean isListening(int port) {
        try (Socket _ = new Socket(InetAddress.ofLiteral(HOST), port)) {
            return true;
        } catch (IOException _) {
            return false;
        }
    }
}
