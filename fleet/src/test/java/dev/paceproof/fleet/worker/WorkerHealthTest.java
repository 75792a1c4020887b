package dev.paceproof.fleet.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class WorkerHealthTest {
    private final FakeHost host = new FakeHost();

    private boolean dueAfter(Duration wait) {
        host.now = host.now.plus(wait);
        return host.health.checkDue();
    }

    @Test
    void aPassIsGoodForItsTime() throws Exception {
        assertThat(host.health.checkDue()).isTrue();

        assertThat(host.health.check(host.heartbeats)).isTrue();

        assertThat(host.log).containsExactly("gpu-1 passed its control run.");
        assertThat(dueAfter(Duration.ofHours(1))).isFalse();
        assertThat(dueAfter(Duration.ofSeconds(1))).isTrue();
    }

    @Test
    void aHostThatFailsIsSetAsideAndTriedAgainSoonerThoughTheFleetWasAway() throws Exception {
        host.fault = "It drifts.";
        host.outages = 2;

        assertThat(host.health.check(host.heartbeats)).isFalse();
        assertThat(host.health.aside()).isTrue();
        assertThat(host.markedAside).isEqualTo("It drifts.");
        assertThat(dueAfter(Duration.ofMinutes(5))).isFalse();
        assertThat(dueAfter(Duration.ofSeconds(1))).isTrue();

        host.fault = null;
        assertThat(host.health.check(host.heartbeats)).isTrue();
        assertThat(host.health.aside()).isFalse();
        assertThat(host.markedAside).isNull();
    }
}
