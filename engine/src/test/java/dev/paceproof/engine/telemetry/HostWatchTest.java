package dev.paceproof.engine.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.engine.process.Listeners;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HostWatchTest {
    @Test
    void onlyALongGapIsAPauseAndASuspendIsOneToo() {
        AtomicLong nanos = new AtomicLong();
        AtomicLong wallMs = new AtomicLong();
        PauseWatch watch = new PauseWatch(nanos::get, () -> Instant.ofEpochMilli(wallMs.get()));
        nanos.addAndGet(9_000_000_000L);

        watch.begin();
        nanos.addAndGet(500_000_000);
        watch.end();
        assertThat(watch.pausedMs()).isZero();

        watch.begin();
        wallMs.addAndGet(60_000);
        watch.end();
        assertThat(watch.pausedMs()).isEqualTo(60_000);
    }

    @Test
    void onlyOthersOnTheEnginesOwnGpuCount() {
        List<GpuNeighbours.User> users = new CopyOnWriteArrayList<>(List.of(new GpuNeighbours.User(7, "GPU-b")));
        GpuNeighbours watch = new GpuNeighbours(() -> List.copyOf(users), true);
        users.add(new GpuNeighbours.User(1, "GPU-a"));
        watch.begin(Set.of(1L), Set.of());
        assertThat(watch.most()).isZero();

        users.add(new GpuNeighbours.User(9, "GPU-a"));
        watch.end(Set.of(1L), Set.of());

        assertThat(watch.most()).isEqualTo(1);
        assertThat(watch.mostUnrelated()).as("the engine could have started it").isZero();
    }

    @Test
    @org.junit.jupiter.api.condition.EnabledOnOs(org.junit.jupiter.api.condition.OS.LINUX)
    void theServerBehindALoopbackUrlIsFoundByItsSocket() throws IOException {
        long self = ProcessHandle.current().pid();
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(Listeners.of(URI.create("http://127.0.0.1:" + socket.getLocalPort()), List.of(self)))
                    .containsExactly(self);
        }
        assertThat(Stream.of("localhost", "127.0.0.2", "[::1]", "127.example.com", "example.com")
                        .map(host -> Listeners.isOnLoopback(URI.create("http://" + host))))
                .containsExactly(true, true, true, false, false);
    }
}
