package dev.paceproof.fleet.worker;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.fleet.parcel.TrialParcel;
import dev.paceproof.fleet.temporal.Order;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrderExecutorTest {
    @Test
    void aTrialRunsUnderItsParcelsJudgeOrNotAtAll(@TempDir Path folder) throws Exception {
        Home home = new Home(folder.resolve("home"));
        Path file = Files.writeString(
                folder.resolve("spec.yaml"), "baseline: {command: 'a {port}'}\ncandidate: {command: 'b {port}'}\n");
        byte[] parcel = TrialParcel.ofJob(new JobReader(Job.COMPARE).read(Settings.of(file), Map.of()), 99)
                .pack(home);
        OrderExecutor executor =
                new OrderExecutor(home, Jail.none(home), InstantSource.system(), new Heartbeats(_ -> {}));

        assertThatThrownBy(
                        () -> executor.run(new Order(Order.Kind.JOB, "h100", "title", "", 1000, 99), "job-1", parcel))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("needs version 99");
    }
}
