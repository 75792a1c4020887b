package dev.paceproof.load.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.requests.ClientHealth;
import dev.paceproof.load.http.FakeServer;
import dev.paceproof.load.stream.Events;
import dev.paceproof.testing.tags.WallClock;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class SaturationTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a pegged loop that is late,             5000, 0.90, 0,    10,  0,  50,  1000, true",
        "a loop with no idle time,               5000, 0.99, 0,    0.1, 0,  50,  1000, true",
        "one core shared with the compiler,      5000, 0.45, 0.55, 8,   0,  13,  26,   true",
        "requests held for the plan or the sink, 5000, 0.05, 0,    0.1, 10, 50,  100,  true",
        "a busy loop that keeps up,              5000, 0.85, 0.05, 1,   0,  100, 2000, false",
        "an engine that takes every core,        5000, 0.03, 0.30, 20,  0,  50,  200,  false",
        "a machine loaded far past its cores,    5000, 0.10, 0.85, 20,  0,  50,  200,  false",
        "a phase too short to tell,              200,  1.00, 0,    20,  20, 5,   10,   false"
    })
    void takesBothEffortAndDelay(org.junit.jupiter.params.aggregator.ArgumentsAccessor row) {
        ClientSaturation strain = new ClientSaturation(
                row.getDouble(1),
                row.getDouble(2),
                row.getDouble(3),
                row.getDouble(4),
                row.getDouble(5),
                row.getDouble(6),
                row.getDouble(7));
        assertThat(strain.saturated()).isEqualTo(row.getBoolean(8));
    }

    @Test
    @WallClock
    void aSlowServerDoesNotSaturateTheClient() throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            Thread.sleep(100);
            call.stream(Events.answer(5));
        })) {
            Runs runs = Runs.of(fake.client());
            runs.run(28, 4);
            assertThat(runs.phase.client().saturated()).isFalse();
            assertThat(runs.phase.client().cpuShare()).isBetween(1e-6, 0.5);
        }
    }

    @Test
    @WallClock
    void aLoopThatBurnsTimeShowsItsEffortAndItsLag() throws Exception {
        try (FakeServer fake = new FakeServer(call -> call.stream(Events.answer(1)))) {
            Runs runs = Runs.of(fake.client());
            ScriptedPlan plan = new ScriptedPlan(4, i -> i < 16 ? runs.request(i, null) : null);
            plan.slotsAtUs = elapsedUs -> {
                long untilNs = ThreadTime.now().cpuNs() + 20_000_000;
                while (ThreadTime.now().cpuNs() < untilNs) {
                    Thread.onSpinWait();
                }
                return 4;
            };
            runs.run(plan);
            ClientHealth health = runs.phase.client();
            assertThat(health.cpuShare() * runs.phase.durationUs()).isGreaterThan(16 * 20_000);
            assertThat(health.lagMeanMs()).isGreaterThan(10);
            // On a machine so loaded that the loop gets little of a core, the blame is rightly withheld.
            assertThat(health.saturated() || health.cpuShare() < 0.2).isTrue();
        }
    }

    @Test
    void aPlanThatCannotKeepUpSaturatesTheClient() throws Exception {
        try (FakeServer fake = new FakeServer(call -> call.stream(Events.answer(1)))) {
            Runs runs = Runs.of(fake.client());
            runs.run(new ScriptedPlan(1, i -> {
                LockSupport.parkNanos(50_000_000);
                return i < 24 ? runs.request(i, null) : null;
            }));
            assertThat(runs.phase.client().saturated()).isTrue();
        }
    }

    @Test
    @WallClock
    void aStalledSinkStopsDeparturesInsteadOfFillingMemory() throws Exception {
        String large = Events.content("x".repeat(1 << 20)) + Events.ending(1);
        try (FakeServer fake = new FakeServer(call -> call.stream(large))) {
            Runs runs = Runs.of(fake.client());
            AtomicInteger sentWhileStalled = new AtomicInteger();
            runs.sink = request -> {
                for (int still = 0; request.index() == 0 && still < 10; still++) {
                    LockSupport.parkNanos(80_000_000);
                    still = sentWhileStalled.getAndSet(fake.calls.size()) == fake.calls.size() ? still : 0;
                }
            };
            runs.run(30, 1);
            assertThat(sentWhileStalled.get()).isBetween(2, 20);
            assertThat(fake.calls).hasSize(30);
            assertThat(runs.phase.client().saturated()).isTrue();
        }
    }
}
