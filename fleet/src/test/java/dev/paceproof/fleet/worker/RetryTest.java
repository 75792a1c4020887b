package dev.paceproof.fleet.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RetryTest {
    private final FakeHost host = new FakeHost();

    @Test
    void anOutageIsOutlastedAndToldOnce() throws Exception {
        host.outages = 50;

        assertThat(host.retry.until(host.heartbeats, () -> host.put(new byte[1])))
                .isEqualTo(Sha256.of(new byte[1]));
        assertThat(host.log).singleElement().asString().contains("does not answer");
    }

    @Test
    void anyOtherFailureIsNotTriedAgain() {
        assertThatThrownBy(() -> host.retry.until(host.heartbeats, () -> host.get("lost")))
                .isInstanceOf(IOException.class);
        assertThat(host.log).isEmpty();
    }

    @Test
    void aStopEndsTheWait() {
        host.outages = 50;
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> host.retry.until(host.heartbeats, () -> host.put(new byte[1])))
                .isInstanceOf(InterruptedException.class);
    }
}
