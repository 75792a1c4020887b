package dev.paceproof.fleet.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.fleet.temporal.Order;
import dev.paceproof.fleet.temporal.Receipt;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OrderHandlerTest {
    private static final String JOB = FleetTask.JOB + "1";
    private static final String ROUND = "round-1";

    private final FakeHost host = new FakeHost();
    private int executions;

    private interface Work {
        OrderExecutor.Done run(byte[] parcel) throws IOException;
    }

    private Receipt handle(Order.Kind kind, String id, Work work) throws IOException, InterruptedException {
        Order order = new Order(kind, "h100", "title", host.put(new byte[] {7}), 1000, null);
        return new OrderHandler("gpu-1", host, host.health, host.retry, (_, _, parcel, _) -> {
                    executions++;
                    return work.run(parcel);
                })
                .handle(order, id, host.heartbeats);
    }

    private static OrderExecutor.Done trusted(byte[] parcel) {
        return new OrderExecutor.Done(new byte[] {parcel[0], parcel[0]}, false);
    }

    @Test
    void finishedWorkIsKeptThroughAnOutageAndNotDoneTwice() throws Exception {
        Receipt receipt = handle(Order.Kind.ROUND, ROUND, parcel -> {
            host.outages = 3;
            return trusted(parcel);
        });

        assertThat(receipt.status()).isEqualTo(Receipt.Status.DONE);
        assertThat(host.get(receipt.parcel())).containsExactly(7, 7);
        assertThat(executions).isOne();
    }

    @Test
    void onlyATrialWaitsForAControlRunAndOnlyWhenOneIsDue() throws Exception {
        handle(Order.Kind.BUILD, "build-1", OrderHandlerTest::trusted);
        assertThat(host.controlRuns).isZero();
        handle(Order.Kind.ROUND, ROUND, OrderHandlerTest::trusted);
        handle(Order.Kind.JOB, JOB, OrderHandlerTest::trusted);
        assertThat(host.controlRuns).isOne();

        host.now = host.now.plus(Duration.ofHours(2));
        host.fault = "It drifts.";
        assertThat(handle(Order.Kind.ROUND, ROUND, OrderHandlerTest::trusted).status())
                .isEqualTo(Receipt.Status.DECLINED);
        assertThat(executions).isEqualTo(3);
    }

    @Test
    void aDoubtfulTrialIsTheHostsFailureOnlyIfItsControlThenFails() throws Exception {
        assertThat(handle(Order.Kind.ROUND, ROUND, parcel -> new OrderExecutor.Done(parcel, true))
                        .status())
                .isEqualTo(Receipt.Status.DONE);

        host.fault = "It drifts.";
        Receipt receipt = handle(Order.Kind.ROUND, ROUND, parcel -> new OrderExecutor.Done(parcel, true));

        assertThat(receipt.status()).isEqualTo(Receipt.Status.HOST_FAILED);
        assertThat(receipt.parcel()).isNotNull();
        assertThat(host.markedAside).isEqualTo("It drifts.");
    }

    @Test
    void whatAJobLacksIsItsOwnFaultAndWhatARoundLacksIsTheHosts() throws Exception {
        Work lacking = _ -> {
            throw new InputException("There is no such program.");
        };

        Receipt refused = handle(Order.Kind.JOB, JOB, lacking);
        assertThat(refused.status()).isEqualTo(Receipt.Status.REFUSED);
        assertThat(refused.problem()).isEqualTo("There is no such program.");
        assertThatThrownBy(() -> handle(Order.Kind.ROUND, ROUND, lacking)).isInstanceOf(InputException.class);
    }

    @Test
    void workThatWasStoppedGetsNoReceipt() {
        assertThatThrownBy(() -> handle(Order.Kind.ROUND, ROUND, parcel -> {
                    Thread.currentThread().interrupt();
                    return trusted(parcel);
                }))
                .isInstanceOf(InterruptedException.class);
    }
}
