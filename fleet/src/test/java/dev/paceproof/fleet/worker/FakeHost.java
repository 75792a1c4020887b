package dev.paceproof.fleet.worker;

import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.trial.loop.Progress;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A host whose control run, clock and services are in the test's hands. */
final class FakeHost implements AsideMark, BlobStore {
    final List<String> log = new ArrayList<>();
    final Heartbeats heartbeats = new Heartbeats(log::add);
    final Retry retry = new Retry(Duration.ZERO);
    Instant now = Instant.EPOCH;
    final WorkerHealth health = new WorkerHealth("gpu-1", this::control, Duration.ofHours(1), this, retry, () -> now);

    /** Why its control run fails, or null. */
    String fault;

    int controlRuns;
    String markedAside;

    /** How many of the next calls to a service find it away. */
    int outages;

    private final Map<String, byte[]> blobs = new HashMap<>();

    private Optional<String> control(Progress progress) {
        controlRuns++;
        progress.note("a line of the control run");
        return Optional.ofNullable(fault);
    }

    private void reach() {
        if (outages > 0) {
            outages--;
            throw new Unavailable("The service", new IOException("refused"));
        }
    }

    @Override
    public void set(String reason) {
        reach();
        markedAside = reason;
    }

    @Override
    public void clear() {
        set(null);
    }

    @Override
    public String put(Path file) throws IOException {
        return put(Files.readAllBytes(file));
    }

    @Override
    public InputStream open(String hash) throws IOException {
        return new ByteArrayInputStream(get(hash));
    }

    @Override
    public String put(byte[] bytes) {
        reach();
        blobs.put(Sha256.of(bytes), bytes);
        return Sha256.of(bytes);
    }

    @Override
    public byte[] get(String hash) throws IOException {
        reach();
        return Optional.ofNullable(blobs.get(hash)).orElseThrow(() -> new IOException("the blob is missing"));
    }
}
