package dev.paceproof.cli.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.Role;
import dev.paceproof.cli.Main;
import dev.paceproof.cli.Shell;
import dev.paceproof.cli.contest.Contest;
import dev.paceproof.cli.jobs.Processes;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.testing.services.Service;
import dev.paceproof.testing.tags.RealService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An operator's jobs, and a campaign's opening, on a real fleet. */
@Timeout(400)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@RealService
class FleetJobsTest {
    private static final String LIGHT =
            "checks: {canary_repeats: 1, canary_concurrency: 1, sampling_prompts: 0, coverage: off, suites: none}\n";

    @TempDir
    static Path folder;

    private Site site;
    private Service server;

    @BeforeAll
    void start() throws Exception {
        Contest.requireSandbox(folder);
        site = new Site(folder);
        server = site.serve();
        site.worker("sound", "--class", "cpu").awaitUp();
        Files.writeString(folder.resolve("weights.bin"), "weights");
    }

    @AfterAll
    void stop() throws Exception {
        if (site != null) {
            site.close();
        }
    }

    private Shell.Ran sent(String job, String rest) throws IOException {
        return site.shell.run(job + " --json --fleet cpu", site.processes.spec(folder, "", LIGHT + rest));
    }

    private void cameBack(Shell.Ran ran, int status) {
        assertThat(ran.status()).as(ran.err()).isEqualTo(status);
        assertThat(ran.runDir()).startsWith(folder.resolve("home/runs"));
        assertThat(ran.runDir().resolve(ReportFiles.HTML)).exists();
        assertThat(site.shell.run("verify", ran.runDir().getFileName()).status())
                .isZero();
    }

    @Test
    void aComparisonTakesItsDatasetAlongAndShowsItsProgress() throws IOException {
        Path dataset = Files.write(
                folder.resolve("prompts.txt"),
                IntStream.range(0, 400)
                        .mapToObj(i -> "Tell of the number " + i + ".")
                        .toList());
        Shell.Ran ran = site.shell.run(
                "compare --json --fleet cpu --dataset " + dataset,
                Files.writeString(
                        folder.resolve("dataset.yaml"),
                        Files.readString(site.processes.spec(folder, "", LIGHT + "candidate: {args: [--speedup, 6]}"))
                                .replace("input_tokens: 48, ", "")));
        cameBack(ran, 0);
        assertThat(ran.err()).contains("It runs on sound").containsOnlyOnce("pair 1:");
        assertThat(ran.runDir().resolve(RunFolder.SPEC))
                .content()
                .contains("/sound/home/")
                .doesNotContain(dataset.toString());
        Matcher id = Pattern.compile("job-\\w+").matcher(ran.err());
        assertThat(id.find()).isTrue();
        assertThat(site.shell.run("fleet fetch --json " + id.group()).json()).isEqualTo(ran.json());
    }

    @Test
    void anAblationAndAQualificationComeBackWithTheirStatus() throws IOException {
        Shell.Ran ablation = sent("ablate --screen", "variants: {quick: {args: [--speedup, 2]}}");
        cameBack(ablation, 1);
        assertThat(ablation.json().at("/variants/quick/verdict").asString()).isEqualTo("screened");
        cameBack(
                sent(
                        "qualify",
                        "references: {stock: {}}\ncandidate: {args: [--no-such-flag]}\nthroughput: {input_tokens: 32, concurrency: 1, output_tokens: 8}\nchat: {repeats: 1, max_tokens: 8}"),
                3);
    }

    @Test
    void aCampaignOpensAndAPatchIsBuiltFromASourceThatTravels() throws Exception {
        Path file = Contest.example(folder);
        Files.writeString(file, "hardware: CPU\n", StandardOpenOption.APPEND);
        assertThat(site.shell
                        .run("campaign open --json", file)
                        .json()
                        .path("state")
                        .asString())
                .as(server.log())
                .isEqualTo("open");
        cameBack(
                site.shell.run(
                        "compare --json --fleet cpu --patch " + file.resolveSibling("patches/skip-layers.patch"), file),
                3);
    }

    @Test
    void aDryRunIsPlannedOnTheWorkerAndAWrongJobIsRefused() throws IOException {
        assertThat(sent("compare --dry-run", "").json().path("fewest_launches").asInt())
                .isEqualTo(8);
        Map.of(
                        "candidate: {command: 'no-such-engine {port}'}",
                        "On sound: ",
                        "candidate: {env: {HF_TOKEN: hunter2hunter2}}",
                        "holds a secret")
                .forEach((rest, why) -> {
                    Shell.Ran ran = assertDoesNotThrow(() -> sent("compare", rest));
                    assertThat(ran.err()).contains(why).doesNotContain("hunter2");
                    assertThat(ran.status()).isEqualTo(2);
                });
    }

    @Test
    void aSignalCancelsTheJobAndEndsItsEngine() throws Exception {
        Path spec = site.processes.spec(folder, "", LIGHT);
        try (Service client = new Service(
                Processes.describe(
                        Main.class,
                        folder,
                        "compare",
                        spec.toString(),
                        "--fleet",
                        "cpu",
                        "--output-tokens",
                        "400",
                        "--requests",
                        "4000"),
                folder.resolve("client.log"),
                "It runs on")) {
            client.awaitUp()
                    .await(() -> !site.processes.engines().isEmpty()
                            && !site.working("job-", "").isEmpty());
            assertThat(new String(
                            Site.download(site.client().url() + "/api/fleet", "X-Forwarded-For", "192.0.2.1"), UTF_8))
                    .contains("An operator's job")
                    .doesNotContain("doing");
            client.stop();
            assertThat(client.log()).contains("Cancelled job-");
        }
        server.await(() ->
                site.processes.engines().isEmpty() && site.status().tasks().isEmpty());
    }

    @Test
    void aHostThatFailsItsControlRunTakesNoWorkUntilItPasses() throws Exception {
        Path broken = Files.createFile(
                Files.createDirectories(folder.resolve("faulty")).resolve("broken"));
        try (Service faulty = site.worker("faulty", "--class", "other", "--control-every", "3s")
                .awaitUp()) {
            CompletableFuture<Shell.Ran> job = CompletableFuture.supplyAsync(() -> assertDoesNotThrow(
                    () -> site.shell.run("compare --dry-run --fleet other", site.processes.spec(folder, "", LIGHT))));
            faulty.await(() -> site.status().queues().contains(new FleetStatus.Queue("other", Role.TRIALS, 1, 0, 0))
                    && faulty.log().split("is set aside", -1).length > 2);
            assertThat(new String(Site.download(site.client().url() + "/fleet"), UTF_8))
                    .contains(
                            "faulty",
                            ">set aside<",
                            "No worker serves the trials of the class other",
                            "exited with status 1");
            assertThat(job).isNotDone();
            Files.delete(broken);
            assertThat(job.get().status()).isZero();
            faulty.await(() -> site.status().serves("other", Role.TRIALS));
        }
    }

    @Test
    void aTrialThatItsHostSpoilsGoesToAnother() throws Exception {
        Path host = folder.resolve("failing");
        Path spec = Files.writeString(
                folder.resolve("spoiled.yaml"),
                Files.readString(site.processes.spec(folder, "", LIGHT))
                        .replaceFirst(
                                "engine: .*",
                                Matcher.quoteReplacement("engine: {command: "
                                        + Json.MAPPER.writeValueAsString(List.of(
                                                "sh",
                                                "-c",
                                                "test ! -e \"$PACEPROOF_HOME/../broken\" && exec "
                                                        + site.processes.engine("")))
                                        + "}\nvariants: {same: {args: [x]}}")));
        try (Service failing =
                site.worker("failing", "--class", "pair", "--only", "trials").awaitUp()) {
            Files.createFile(host.resolve("broken"));
            CompletableFuture<Shell.Ran> job =
                    CompletableFuture.supplyAsync(() -> site.shell.run("ablate --screen --json --fleet pair", spec));
            failing.await(() -> failing.log().contains("is set aside"));
            try (Service spare = site.worker("spare", "--class", "pair")) {
                assertThat(job.get().json().path("outcome").asString())
                        .as(spare.log())
                        .isEqualTo("screened");
            }
        }
    }

    @Test
    void aBisectionComesBackWithItsCulprit() throws IOException {
        Shell.Ran ran = sent("bisect", "versions: {a: {}, b: {}, c: {args: --fault garbage}}");
        cameBack(ran, 0);
        assertThat(ran.json().path("culprit").asString()).isEqualTo("c");
    }
}
