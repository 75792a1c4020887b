package dev.paceproof.engine.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ForeignLoadTest {
    private static Double cores(long spanMs, long hostTicks, long ownTicks) {
        ForeignLoad load = new ForeignLoad();
        load.add(
                new ForeignLoad.Reading(0, 5000, 700),
                new ForeignLoad.Reading(spanMs * 1_000_000, 5000 + hostTicks, 700 + ownTicks));
        return load.cores();
    }

    @Test
    void ourOwnWorkIsNotForeign() {
        assertThat(cores(2000, 400, 402)).isZero();
        assertThat(cores(2000, 400, 100)).isEqualTo(1.5);
    }

    @Test
    void whatCannotBeMeasuredIsNull() {
        assertThat(cores(50, 3, 1)).isNull();
        assertThat(cores(2000, 400, -600)).isNull();
    }

    @Test
    void stolenTimeCountsAndIdleTimeDoesNot() {
        assertThat(ForeignLoad.hostTicks("cpu  1 2 4 8 16 32 64 128 0 0\ncpu0 1"))
                .hasValue(135);
        assertThat(ForeignLoad.hostTicks("")).isEmpty();
    }
}
