package dev.paceproof.simulator;

import dev.paceproof.simulator.dialects.Api;
import dev.paceproof.simulator.http.Listener;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Fault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** A running simulator. */
public final class Simulator implements AutoCloseable {
    private final Listener listener;
    private final URI url;
    private final @Nullable Arena heldMemory;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Without {@code endProcess}, a crash only closes the server. */
    Simulator(Launch launch, Optional<Runnable> endProcess) throws IOException {
        listener = new Listener(launch.address());
        String host = launch.address().getHostString();
        url = URI.create("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + listener.port());
        heldMemory = launch.holdMemoryMb() == 0 ? null : hold(launch.holdMemoryMb());
        long readyNanos = System.nanoTime() + launch.startDelayNanos();
        boolean starts = !launch.has(Fault.NEVER_START);
        var engine = new Engine(launch.settings(), endProcess.orElse(this::close));
        listener.serve(new Api(
                launch.dialect(), engine, launch.apiKey(), () -> starts && System.nanoTime() - readyNanos >= 0));
    }

    /**
     * Starts a simulator in this process, on a free port unless the flags name one. A fault that would end the process
     * closes the server instead.
     *
     * @param flags those of {@code paceproof simulate}
     * @throws CommandLine.ParameterException if a flag is wrong
     */
    public static Simulator start(String... flags) {
        var command = new SimulateCommand();
        new CommandLine(command)
                .setOverwrittenOptionsAllowed(true)
                .setDefaultValueProvider(
                        option -> option.equals(option.command().findOption("--port")) ? "0" : null)
                .parseArgs(flags);
        Launch launch = command.launch();
        try {
            var simulator = new Simulator(launch, Optional.empty());
            if (launch.has(Fault.EXIT_AT_START)) {
                simulator.close();
            }
            return simulator;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot listen on " + launch.address(), e);
        }
    }

    /** The server's root, such as {@code http://127.0.0.1:8000}. */
    public URI url() {
        return url;
    }

    /** Drops every connection. Closing twice does no harm. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            listener.close();
            if (heldMemory != null) {
                heldMemory.close();
            }
        }
    }

    /** Off the heap, whose limit may be lower, and written to, so that it is resident. */
    @SuppressWarnings("MustBeClosedChecker") // close() does
    private static Arena hold(int megabytes) {
        Arena arena = Arena.ofShared();
        arena.allocate((long) megabytes << 20).fill((byte) 1);
        return arena;
    }
}
