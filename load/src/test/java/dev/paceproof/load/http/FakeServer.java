package dev.paceproof.load.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/** A server on loopback whose every byte the test decides. */
public final class FakeServer implements AutoCloseable {
    public static final String STREAM_HEAD = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

    @FunctionalInterface
    public interface Script {
        void answer(Call call) throws IOException, InterruptedException;
    }

    /** One request. {@code turn} counts the requests on its connection, from 1. */
    public record Call(String method, String path, Map<String, String> headers, String body, int turn, Socket socket) {
        public JsonNode json() {
            return Json.MAPPER.readTree(body);
        }

        public void write(String text) throws IOException {
            socket.getOutputStream().write(text.getBytes(UTF_8));
        }

        public void reply(int status, String text) throws IOException {
            write("HTTP/1.1 " + status + " X\r\nContent-Length: " + text.getBytes(UTF_8).length + "\r\n\r\n" + text);
        }

        public void stream(String events) throws IOException {
            write(STREAM_HEAD + chunk(events) + chunk(""));
        }
    }

    public final List<Call> calls = new CopyOnWriteArrayList<>();
    public final AtomicInteger accepted = new AtomicInteger();
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final ServerSocket listener;
    private final Script script;

    public FakeServer(Script script) throws IOException {
        this(new ServerSocket(0, 1024, InetAddress.getLoopbackAddress()), true, script);
    }

    public FakeServer(ServerSocket listener, boolean threaded, Script script) {
        this.listener = listener;
        this.script = script;
        Thread.ofPlatform().daemon().start(() -> {
            try {
                while (true) {
                    Socket socket = listener.accept();
                    accepted.incrementAndGet();
                    open.add(socket);
                    if (threaded) {
                        Thread.ofPlatform().daemon().start(() -> serve(socket));
                    } else {
                        serve(socket);
                    }
                }
            } catch (IOException e) {
                // Closed.
            }
        });
    }

    public static String chunk(String text) {
        return Integer.toHexString(text.getBytes(UTF_8).length) + "\r\n" + text + "\r\n";
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            InputStream in = new java.io.BufferedInputStream(socket.getInputStream());
            for (int turn = 1; !socket.isClosed(); turn++) {
                String[] start = line(in).split(" ", -1);
                Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
                for (String line = line(in); !line.isEmpty(); line = line(in)) {
                    headers.put(line.substring(0, line.indexOf(':')), line.substring(line.indexOf(':') + 2));
                }
                String body =
                        new String(in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0"))), UTF_8);
                Call call = new Call(start[0], start[1], headers, body, turn, socket);
                calls.add(call);
                script.answer(call);
            }
        } catch (IOException | InterruptedException e) {
            // The client hung up.
        } finally {
            open.remove(socket);
        }
    }

    private static String line(InputStream in) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new java.io.EOFException();
            }
            line.write(next);
        }
        return line.toString(UTF_8).stripTrailing();
    }

    public int port() {
        return listener.getLocalPort();
    }

    public Server client() {
        return Server.at(URI.create("http://127.0.0.1:" + port()), new TreeMap<>());
    }

    /** Whether the client closes every connection within a generous time. */
    public boolean fallsIdle() throws InterruptedException {
        for (int i = 0; i < 2000 && !open.isEmpty(); i++) {
            Thread.sleep(10);
        }
        return open.isEmpty();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : open) {
            socket.close();
        }
    }
}
