package dev.paceproof.simulator.http;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The JDK's HTTP server, set up for many streams of small, timely writes. */
public final class Listener implements AutoCloseable {
    private static final int BACKLOG = 4_096;

    static {
        // The JDK offers these only as properties, read when its first server is made.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxIdleConnections", Integer.toString(BACKLOG));
        System.setProperty("sun.net.httpserver.idleInterval", "600");
    }

    private final HttpServer server;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    public Listener(InetSocketAddress address) throws IOException {
        server = HttpServer.create(address, BACKLOG);
    }

    public void serve(Handler handler) {
        server.createContext("/", http -> answer(handler, http));
        server.setExecutor(threads);
        server.start();
    }

    public int port() {
        return server.getAddress().getPort();
    }

    /** Drops every connection, with no proper end to the streams on them. */
    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    /** When this throws, the server drops the connection, which is how a broken stream should look. */
    private static void answer(Handler handler, HttpExchange http) throws IOException {
        try {
            handler.handle(new Exchange(http));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("the server is closing", e);
        }
        http.close();
    }
}
