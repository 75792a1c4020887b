package dev.paceproof.fleet.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.api.fleet.Role;
import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.store.FolderBlobStore;
import dev.paceproof.campaign.work.Dispatcher;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.fleet.temporal.HostActivity;
import dev.paceproof.fleet.temporal.Order;
import dev.paceproof.fleet.temporal.Queues;
import dev.paceproof.fleet.temporal.Receipt;
import dev.paceproof.fleet.temporal.Temporal;
import dev.paceproof.fleet.temporal.TemporalAddress;
import dev.paceproof.fleet.temporal.WorkerName;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.testing.services.Servers;
import dev.paceproof.testing.tags.RealService;
import io.temporal.worker.WorkerFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Orders on a real Temporal, with workers that only sign a receipt. */
@RealService
@Timeout(300)
class OrdersTest {
    @TempDir
    Path folder;

    public record Signer(String name) implements HostActivity {
        @Override
        public Receipt carryOut(Order order) {
            return new Receipt(Receipt.Status.DONE, name, order.parcel(), null, new FleetTask.Beat("", 0, List.of()));
        }
    }

    private static WorkerFactory worker(Temporal temporal, String name, RuleSet... versions) {
        WorkerFactory factory = WorkerFactory.newInstance(temporal.client());
        Queues.servedBy(new WorkerName(name, "h100", List.of(Role.TRIALS)), new RuleSets(List.of(versions)))
                .forEach(queue -> factory.newWorker(queue).registerActivitiesImplementations(new Signer(name)));
        factory.start();
        return factory;
    }

    @Test
    void aRoundOfALaterJudgeWaitsUntouchedUntilAWorkerHasIt() throws Exception {
        RuleSet first = RuleSets.JUDGE_1;
        BlobStore exchange = new FolderBlobStore(folder.resolve("exchange"));
        List<WorkerFactory> workers = new ArrayList<>();
        try (Servers.Running server = Servers.temporal(folder)) {
            TemporalAddress address = new TemporalAddress(server.address(), "default", null, null);
            try (TemporalFleet _ = new TemporalFleet(
                            address, exchange, Duration.ofMinutes(1), new Home(folder), InstantSource.system());
                    Temporal temporal = new Temporal(address, "test")) {
                Orders orders = new Orders(temporal, exchange, Duration.ofMinutes(1));
                workers.add(worker(temporal, "old", first));
                orders.start(
                        new Dispatcher.Ticket("later", "h100", "Round 1"), Order.Kind.ROUND, 2, Sha256.of("a parcel"));
                orders.start(
                        new Dispatcher.Ticket("first", "h100", "Round 1"), Order.Kind.ROUND, 1, Sha256.of("a parcel"));

                assertThat(orders.receipt("first").worker()).isEqualTo("old");
                assertThat(new FleetStatusReader(orders, InstantSource.system())
                                .task("later")
                                .orElseThrow())
                        .extracting(FleetTask::state, FleetTask::attempt, FleetTask::title)
                        .containsExactly(FleetTask.State.QUEUED, 1, "Round 1 (needs judge 2)");

                workers.add(worker(
                        temporal,
                        "new",
                        first,
                        new RuleSet(2, first.stopping(), first.timing(), first.gates(), first.procedures())));
                assertThat(orders.receipt("later").worker()).isEqualTo("new");
            } finally {
                workers.forEach(WorkerFactory::shutdownNow);
            }
        }
    }
}
