package dev.paceproof.spec.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.bench.BenchSpec;
import dev.paceproof.evidence.bench.Goals;
import dev.paceproof.evidence.bench.Sweep;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.spec.input.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BenchSpecReaderTest {
    private static BenchSpec read(String yaml) {
        return BenchSpecReader.read(
                        Settings.ofText("url: 127.0.0.1:1\n" + yaml, "bench.yaml", Path.of("/")),
                        Map.of(),
                        DatasetSources.UNREAD)
                .spec();
    }

    @Test
    void resolvesCeilingsAndDefaults() {
        BenchSpec spec = read("ceilings: {ttft: 150ms, tpot: 10ms, itl: 20ms, e2e: 1s}\nattainment: 50%\nrounds: 2");
        assertThat(spec)
                .isEqualTo(new BenchSpec(
                        "bench",
                        "http://127.0.0.1:1",
                        spec.workload(),
                        new Goals(150.0, 10.0, 20.0, 1000.0, 0.5),
                        2,
                        null));
        assertThat(read("ceilings: {ttft: 1s}").goals()).isEqualTo(new Goals(1000.0, null, null, null, 0.99));
        assertThat(read("").goals()).isNull();
    }

    @Test
    void aSearchStartsAtTheWorkloadsLoad() {
        assertThat(read("search: rate\nceilings: {ttft: 1s}").sweep())
                .isEqualTo(new Sweep(Sweep.Axis.RATE, List.of(1.0), true, true));
        assertThat(read("search: concurrency\nceilings: {ttft: 1s}\nworkload: {concurrency: 3, requests: 6}")
                        .sweep())
                .isEqualTo(new Sweep(Sweep.Axis.CONCURRENCY, List.of(3.0), true, false));
    }

    @Test
    void aSweepOverRatesHasNoCapOnConcurrencyAndEnoughRequests() {
        BenchSpec spec = read("sweep: {rate: '2, 40'}\nworkload: {arrivals: constant}");
        assertThat(spec.sweep().traffic(spec.workload().traffic(), 40))
                .isEqualTo(new Traffic(400, null, null, 40.0, Traffic.Arrivals.CONSTANT, 1, null, null, 1));
    }

    @Test
    void settingsThatContradictEachOtherAreRefused() {
        assertThatThrownBy(() -> read("search: rate")).hasMessageContaining("bench.yaml:2: search needs a ceiling");
        assertThatThrownBy(() -> read("attainment: 90%")).hasMessageContaining("without a ceiling");
        assertThatThrownBy(() -> read("sweep: {rate: 1, concurrency: 1}")).hasMessageContaining("Keep one");
        assertThatThrownBy(() -> read("sweep: {concurrency: 1}\nworkload: {ramp_to_concurrency: 4}"))
                .hasMessageContaining("ramp");
    }
}
