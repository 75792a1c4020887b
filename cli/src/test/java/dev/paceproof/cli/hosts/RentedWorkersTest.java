package dev.paceproof.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.cli.contest.Contest;
import dev.paceproof.testing.services.Service;
import dev.paceproof.testing.tags.RealService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The capacity commands on a real fleet. This test plays the cloud, which starts a local worker when it is asked to. */
@Timeout(300)
@RealService
class RentedWorkersTest {
    @TempDir
    Path folder;

    @Test
    void aWorkerIsStartedForAJobAndStoppedAfterIt() throws Exception {
        Contest.requireSandbox(folder);
        Path rented = folder.resolve("rented-gpu");
        try (Site site = new Site(folder)) {
            String mark = folder + "/rented-$PACEPROOF_CLASS";
            Service server = site.serve(
                    "--capacity-start", "touch " + mark, "--capacity-stop", "rm " + mark, "--capacity-idle", "2s");
            Files.writeString(folder.resolve("weights.bin"), "weights");
            Path spec = site.processes.spec(
                    folder, "", "checks: {canary_repeats: 1, sampling_prompts: 0, coverage: off}\ncandidate: {}");
            assertThat(rented).doesNotExist();
            CompletableFuture<Shell.Ran> job =
                    CompletableFuture.supplyAsync(() -> site.shell.run("compare --json --no-timing --fleet gpu", spec));
            server.await(() -> Files.exists(rented));
            Service worker = site.worker("rented", "--class", "gpu").awaitUp();
            assertThat(job.get().json().path("verdict").asString())
                    .as(job.get().err())
                    .isEqualTo("correct");
            worker.await(() -> !Files.exists(rented));
            assertThat(Files.readString(folder.resolve("server.log"))).containsOnlyOnce("Running --capacity-start");
        }
    }
}
