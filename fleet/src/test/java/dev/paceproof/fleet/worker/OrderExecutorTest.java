package dev.paceproof.fleet.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.fleet.parcel.TrialParcel;
import dev.paceproof.fleet.temporal.Order;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderExecutorTest {
    @ParameterizedTest
    @CsvSource({
        "COMPARE, verdict, invalid, incorrect",
        "QUALIFY, verdict, invalid, incorrect",
        "ABLATE, outcome, invalid, no_winner",
        "ROUND, outcome, void, scored"
    })
    void onlyAnInvalidOrVoidTrialPutsItsHostInDoubt(Job job, String key, String doubtful, String sound) {
        Function<String, RunResult> result = word -> Json.MAPPER.convertValue(Map.of(key, word), RunResult.typeOf(job));
        assertThat(OrderExecutor.untrusted(result.apply(doubtful))).isTrue();
        assertThat(OrderExecutor.untrusted(result.apply(sound))).isFalse();
    }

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
