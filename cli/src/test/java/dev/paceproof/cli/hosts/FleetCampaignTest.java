package dev.paceproof.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.api.client.Client;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.Event;
import dev.paceproof.api.views.Slice;
import dev.paceproof.api.views.Stage;
import dev.paceproof.cli.Shell;
import dev.paceproof.cli.contest.Contest;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.testing.services.Servers;
import dev.paceproof.testing.services.Service;
import dev.paceproof.testing.tags.RealService;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One machine's campaign moves to a fleet, and goes on while each part of that is killed. */
@Timeout(600)
@RealService
class FleetCampaignTest {
    @TempDir
    Path folder;

    private Map<String, String> everything(String url, String campaign, String submission)
            throws IOException, InterruptedException {
        String token = Files.readString(folder.resolve("home/server/token")).strip();
        String round = new Client(url, "")
                .rounds(campaign, new Slice.Request(0, 1))
                .items()
                .getFirst()
                .id();
        Map<String, String> hashes = new TreeMap<>();
        for (String path : List.of(
                "campaigns/C",
                "campaigns/C/manifest",
                "campaigns/C/bundle",
                "campaigns/C/keys",
                "campaigns/C/leaders",
                "campaigns/C/leaderboard",
                "submissions/S",
                "submissions/S/patch",
                "submissions/S/log",
                "rounds/R",
                "rounds/R/evidence")) {
            hashes.put(
                    path,
                    Sha256.of(Site.download(
                            url + "/api/"
                                    + path.replace("C", campaign)
                                            .replace("S", submission)
                                            .replace("R", round),
                            "Authorization",
                            "Bearer " + token)));
        }
        return hashes;
    }

    @Test
    void everySubmissionSettlesOnceAndNoPartialRoundIsScored() throws Exception {
        String campaign;
        String first;
        Map<String, String> before;
        Path patches;
        try (Contest contest = new Contest(folder, null, 1000)) {
            Files.writeString(folder.resolve("m.gguf"), "weights");
            Files.writeString(
                    contest.file,
                    Files.readString(contest.file)
                            .replace("command: make", "command: make; test ! -e src/slow || sleep 5")
                            .replace("start_timeout:", "weights: ../m.gguf\n  start_timeout:")
                            .replace("size: 1,", "size: 2, max_wait: 1h,")
                            .replace("max_pairs: 20", "max_pairs: 6")
                            .replace("{anyone: true}", "{anyone: true, quota: 5}\nhardware: cpu"));
            campaign = contest.open();
            patches = contest.patch("copy").getParent();
            contest.shell.run("submit --no-wait", contest.patch("unsigned-index"));
            first = contest.shell
                    .run("submit --json", contest.patch("row-order"))
                    .json()
                    .path("id")
                    .asString();
            contest.shell.run(
                    "campaign ban " + campaign + " " + SigningKey.generate().publicKey());
            before = everything(contest.url(), campaign, first);
        }
        try (Site site = new Site(folder)) {
            Shell.Ran moved = site.shell.run("migrate --json");
            assertThat(moved.status()).as(moved.err()).isZero();
            assertThat(moved.json().path("images").asInt()).isPositive();
            assertThat(new Shell(folder, Map.of()).run("serve --port 0").err()).contains("was moved");
            StateFiles.deleteTree(folder.resolve("home/oci"));
            StateFiles.deleteTree(folder.resolve("home/server/blobs"));
            StateFiles.deleteTree(folder.resolve("home/server/campaigns"));
            Service server = site.serve();
            assertThat(everything(site.client().url(), campaign, first)).isEqualTo(before);

            for (String name : List.of("a", "b", "c")) {
                site.worker(name, "--class", "cpu");
            }
            for (Service worker : site.workers.values()) {
                worker.awaitUp();
            }
            List<String> ids = new ArrayList<>();
            for (String patch : List.of("unsigned-index", "skip-layers")) {
                ids.add(site.shell
                        .run("submit --json --no-wait", slowed(patches, patch))
                        .json()
                        .path("id")
                        .asString());
            }
            breakEverything(site, server);

            assertThat(site.shell.run("submit --follow " + ids.getFirst()).status())
                    .as(server.log())
                    .isZero();
            assertThat(site.shell
                            .run("submit --json --follow " + ids.getLast())
                            .json()
                            .path("stage")
                            .asString())
                    .isEqualTo("disqualified");
            for (String id : ids) {
                settledOnce(site, id);
            }
            for (String name : site.workers.keySet()) {
                assertThat(folder.resolve(name + "/home/server")).doesNotExist();
                assertThat(site.workers.get(name).log() + server.log())
                        .doesNotContain("s3cret", Servers.DATABASE_PASSWORD, "\tat ");
            }
        }
    }

    /** The example's patch, with a file that makes its build last long enough to be killed. */
    private Path slowed(Path patches, String patch) throws IOException {
        return Files.writeString(
                folder.resolve(patch + ".patch"),
                Files.readString(patches.resolve(patch + ".patch"))
                        + "diff --git a/src/slow b/src/slow\nnew file mode 100644\n--- /dev/null\n+++ b/src/slow\n@@ -0,0 +1 @@\n+x\n");
    }

    private static void breakEverything(Site site, Service server) throws Exception {
        killOneAt(site, server, "build-", "^building$", 2);
        server.kill();
        server.start();
        server.awaitUp();
        site.postgres.restart();
        killOneAt(site, server, "round-", "finals", 1);
        server.await(
                () -> site.status().tasks().stream().anyMatch(task -> task.attempt() > 1 && task.progress() != null));
        server.kill();
        site.temporal.restart();
        server.start();
        server.awaitUp();
        site.postgres.restart();
    }

    private static void killOneAt(Site site, Service server, String idStart, String doing, int sideBySide)
            throws Exception {
        Set<String> busy = new TreeSet<>();
        server.await(() -> {
            busy.clear();
            busy.addAll(site.working(idStart, doing));
            return busy.size() >= sideBySide;
        });
        site.workers.remove(busy.iterator().next()).kill();
    }

    private void settledOnce(Site site, String id) throws Exception {
        List<Event> events = site.client().submission(id).events();
        assertThat(events.subList(0, 10)).extracting(Event::stage).isEqualTo(Stage.TWELVE.subList(0, 10));
        assertThat(events).filteredOn(event -> event.stage().settled()).containsExactly(events.getLast());
        Path evidence = folder.resolve("round-" + id);
        Archives.unpack(
                new ByteArrayInputStream(site.client()
                        .roundEvidence(
                                events.getLast().detail().path("round_id").asString())),
                evidence);
        assertThat(site.shell.run("verify", evidence).status()).isZero();
        assertThat(new TrialFiles(RunFolder.open(evidence)).read().attempts())
                .as("one unbroken run")
                .allMatch(attempt -> attempt.closed() && attempt.number() == 1);
        assertThat(site.shell.run("campaign log " + id).out()).containsOnlyOnce("== build");
    }
}
