package dev.paceproof.engine.sandbox;

import dev.paceproof.engine.process.Supervisors;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;

/**
 * Passes connections on, in one direction only. One runs in Paceproof, from a loopback port to a Unix socket. Another
 * runs in the engine's network, from that socket to the engine's port.
 */
public final class SocketRelay implements AutoCloseable {
    private static final int BACKLOG = 4096;

    private final ServerSocketChannel listener;
    private final SocketAddress target;
    private final Supervisors supervisors;

    private SocketRelay(ServerSocketChannel listener, SocketAddress target, Supervisors supervisors) {
        this.supervisors = supervisors;
        this.listener = listener;
        this.target = target;
    }

    /** Listens on the port until it is closed. */
    public static SocketRelay toSocket(int port, Path socket, Supervisors supervisors) throws IOException {
        SocketRelay relay = new SocketRelay(
                ServerSocketChannel.open().bind(loopback(port), BACKLOG),
                UnixDomainSocketAddress.of(socket),
                supervisors);
        supervisors.start("relay", relay::serve);
        return relay;
    }

    /** The command that runs the other half. */
    public static List<String> companion(int port, Path socket) {
        Path classes = Path.of(URI.create(SocketRelay.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        return List.of(
                "/usr/bin/env",
                "-u",
                "JAVA_TOOL_OPTIONS",
                "-u",
                "JDK_JAVA_OPTIONS",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                // A JVM that handles TERM waits 300 ms for the thread that sits in accept, at every launch.
                "-Xrs",
                "-Xss256k",
                "-cp",
                classes.toString(),
                SocketRelay.class.getName(),
                Integer.toString(port),
                socket.toString());
    }

    public static void main(String[] arguments) throws IOException {
        new SocketRelay(
                        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                                .bind(UnixDomainSocketAddress.of(arguments[1]), BACKLOG),
                        loopback(Integer.parseInt(arguments[0])),
                        new Supervisors())
                .serve();
    }

    private static InetSocketAddress loopback(int port) {
        return new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port);
    }

    private void serve() {
        try {
            while (true) {
                SocketChannel near = listener.accept();
                supervisors.start("relay", () -> connect(near));
            }
        } catch (IOException e) {
            if (listener.isOpen()) {
                supervisors.fail(e);
            }
        }
    }

    private void connect(SocketChannel near) {
        try (near;
                SocketChannel far = open()) {
            far.connect(target);
            (target instanceof InetSocketAddress ? far : near).setOption(StandardSocketOptions.TCP_NODELAY, true);
            supervisors.start("relay", () -> copy(near, far));
            copy(far, near);
        } catch (IOException _) {
            // The engine is not listening, which its client sees as a closed connection.
        }
    }

    /** Failing to get a socket, unlike failing to connect it, is no doing of the engine's. */
    private SocketChannel open() throws IOException {
        try {
            return target instanceof UnixDomainSocketAddress
                    ? SocketChannel.open(StandardProtocolFamily.UNIX)
                    : SocketChannel.open();
        } catch (IOException e) {
            supervisors.fail(e);
            throw e;
        }
    }

    /** No client half-closes, so the end of either direction ends both. */
    private static void copy(SocketChannel from, SocketChannel to) {
        ByteBuffer buffer = ByteBuffer.allocate(32 << 10);
        try (from;
                to) {
            while (from.read(buffer.clear()) >= 0) {
                to.write(buffer.flip());
            }
        } catch (IOException _) {
            // One end has gone, and the other has been closed.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
