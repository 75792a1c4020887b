package dev.paceproof.load.run;

import dev.paceproof.evidence.requests.ClientHealth;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.judge.stats.Summary;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Gathers, from a phase's records and lanes, what {@link ClientSaturation} needs to know. */
final class ClientWatch {
    private long lastEndedUs;
    private long completed;
    private long firstChunkUs;
    private long endToEndUs;
    private long heldUs;

    void add(RequestRecord request, long requestHeldUs) {
        lastEndedUs = Math.max(lastEndedUs, request.endedUs());
        if (request.completed()) {
            long wholeUs = request.endedUs() - request.sentUs();
            completed++;
            endToEndUs += wholeUs;
            firstChunkUs += request.chunks().count() > 0 ? request.chunks().atUs()[0] : wholeUs;
            heldUs += requestHeldUs;
        }
    }

    long lastEndedUs() {
        return lastEndedUs;
    }

    ClientHealth health(List<Lane.Effort> lanes) {
        double phaseNs = Math.max(1, lastEndedUs * 1000.0);
        ThreadTime busiest = lanes.stream()
                .map(Lane.Effort::time)
                .max(Comparator.comparingLong(ThreadTime::cpuNs))
                .orElseThrow();
        Summary lagMs = lanes.stream()
                .flatMap(lane -> Stream.ofNullable(lane.lagMs()))
                .max(Comparator.comparingDouble(Summary::mean))
                .orElse(null);
        double perRequestMs = 1e-3 / Math.max(1, completed);
        ClientSaturation strain = new ClientSaturation(
                phaseNs / 1e6,
                Math.min(1, busiest.cpuNs() / phaseNs),
                busiest.waitNs() / phaseNs,
                lagMs == null ? 0 : lagMs.mean(),
                heldUs * perRequestMs,
                firstChunkUs * perRequestMs,
                endToEndUs * perRequestMs);
        return new ClientHealth(
                completed > 0 && busiest.cpuNs() > 0 ? strain.cpuShare() : null,
                lagMs == null ? null : lagMs.mean(),
                lagMs == null ? null : lagMs.p99(),
                completed > 0 && strain.saturated());
    }
}
