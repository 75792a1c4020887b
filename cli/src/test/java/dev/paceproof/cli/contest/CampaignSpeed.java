package dev.paceproof.cli.contest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.RoundState;
import dev.paceproof.api.views.Slice;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Details;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.work.Installation;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.engine.source.Commit;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.testing.services.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;

/**
 * The benchmark of a server with 10,000 submissions, and of the gates on a large patch. Its peers are a static file from
 * the same server, and git's own check of the same patch. It exits 1 when a target is missed.
 */
final class CampaignSpeed {
    private static final int SUBMISSIONS = 10_000;
    private static final int A_ROUND = 8;
    private static final int WARMUPS = 100;
    private static final int REQUESTS = 1000;

    private boolean met = true;

    public static void main(String[] arguments) throws Exception {
        CampaignSpeed benchmark = new CampaignSpeed();
        Path folder = Files.createTempDirectory("paceproof-speed");
        try {
            benchmark.gates(folder, arguments[0]);
            benchmark.pages(folder);
        } finally {
            new Scratch(folder).close();
        }
        System.exit(benchmark.met ? 0 : 1);
    }

    private void pages(Path folder) throws Exception {
        String campaign;
        String leader;
        try (Contest contest = new Contest(folder, null, 1000)) {
            campaign = contest.open();
            leader = contest.shell
                    .run("submit --json", contest.patch("row-order"))
                    .json()
                    .path("id")
                    .asString();
        }
        String round = fill(new Home(folder.resolve("home")), campaign, leader);
        try (Contest contest = new Contest(folder, null, 1_000_000)) {
            assertThat(contest.json("/api/campaigns/" + campaign + "/submissions")
                            .path("total")
                            .asInt())
                    .isEqualTo(SUBMISSIONS);
            for (String path : List.of(
                    "/live.js",
                    "/",
                    "/campaigns/C",
                    "/campaigns/C?submissions=9900&leaderboard=9900",
                    "/submissions/S",
                    "/rounds/R",
                    "/rounds/R/entries/S",
                    "/api/campaigns",
                    "/api/campaigns/C/submissions?limit=200",
                    "/api/campaigns/C/submissions?offset=9900",
                    "/api/campaigns/C/leaderboard?offset=9900",
                    "/api/campaigns/C/rounds",
                    "/api/submissions/S",
                    "/metrics")) {
                Distribution ms = new Distribution();
                for (int i = -WARMUPS; i < REQUESTS; i++) {
                    long startNs = System.nanoTime();
                    assertThat(contest.get(path.replace("/C", "/" + campaign)
                                            .replace("/S", "/" + leader)
                                            .replace("/R", "/" + round))
                                    .statusCode())
                            .isEqualTo(200);
                    if (i >= 0) {
                        ms.add((System.nanoTime() - startNs) / 1e6);
                    }
                }
                report(path, ms.summary(), ms.summary().p99() < 100);
            }
        }
    }

    /** Repeats the one real submission's history, and gives its round. The leader is scored again in every round. */
    private static String fill(Home home, String campaignId, String leaderId) throws IOException {
        try (Installation installation = Installation.open(home, InstantSource.system())) {
            return installation.storage().database().write(tables -> {
                Campaign campaign = tables.campaigns().get(campaignId);
                Submission real = tables.submissions().get(leaderId);
                RoundRow first = tables.rounds()
                        .list(campaignId, new Slice.Request(0, 1))
                        .items()
                        .getFirst();
                SigningKey key = SigningKey.generate();
                Random random = new Random(1);
                for (int i = 1; i < SUBMISSIONS; i++) {
                    Submission each = tables.submissions()
                            .add(
                                    campaign,
                                    Commitment.sign(
                                            key,
                                            campaignId,
                                            campaign.manifestHash(),
                                            real.commitment().patchHash(),
                                            "Entry " + i),
                                    null);
                    for (Stage stage : Stage.TWELVE.subList(1, 11)) {
                        each = tables.submissions()
                                .append(
                                        each,
                                        stage,
                                        new Details.Fetched(1, real.commitment().patchHash()));
                    }
                    RoundResult.Standing standing = new RoundResult.Standing(
                            VariantVerdict.SCREENED, random.nextDouble() / 2, List.of(0.0, 0.5), 0, 9.0, 1.0);
                    tables.submissions()
                            .append(each, Stage.SCORED, new Details.Scored(first.id(), 1, standing, false, null));
                    if (i % A_ROUND == 0) {
                        RoundRow round = tables.rounds().add(campaign, i, "salt", List.of(each));
                        tables.rounds().end(round.id(), RoundState.SCORED, first.summary(), null, real.standing());
                        tables.submissions()
                                .append(
                                        tables.submissions().get(leaderId),
                                        Stage.SCORED,
                                        new Details.Scored(round.id(), round.ordinal(), real.standing(), true, null));
                    }
                }
                return first.id();
            });
        }
    }

    /** Whole commands, on a tree of 3,000 files. The first preflight in a state folder also copies the commit, which has no target. */
    private void gates(Path folder, String paceproof) throws Exception {
        Path repo = Files.createDirectories(folder.resolve("large/src")).getParent();
        Random random = new Random(1);
        IntFunction<String> lines = count -> random.longs(count)
                .mapToObj(value -> "total = total // %d  # step%n".formatted(value))
                .collect(joining());
        for (int i = 0; i < 3000; i++) {
            Files.writeString(repo.resolve("src/" + i + ".py"), lines.apply(300));
        }
        Commit.create(repo, "large");
        for (int i = 0; i < 46; i++) {
            Files.writeString(repo.resolve("src/" + i + ".py"), lines.apply(160), StandardOpenOption.APPEND);
        }
        Path patch = Files.writeString(folder.resolve("large.patch"), Tools.run(repo, "git", "diff"));
        Tools.run(repo, "git", "checkout", "-q", ".");
        Files.writeString(
                folder.resolve("large.yaml"),
                "source: {repo: large}\nengine: {command: 'e {port}'}\npaths: {allow: ['src/**']}");
        System.out.println("A patch of 46 files and " + Files.size(patch) / 1000 + " KB");
        time(
                "git apply --check",
                Double.POSITIVE_INFINITY,
                _ -> List.of("git", "-C", "large", "apply", "--check", patch.toString()),
                folder);
        time(
                "preflight, first on a commit",
                Double.POSITIVE_INFINITY,
                run -> List.of("PACEPROOF_HOME=home" + run, paceproof, "preflight", "large.yaml", patch.toString()),
                folder);
        time(
                "preflight, after that",
                2000,
                _ -> List.of("PACEPROOF_HOME=home0", paceproof, "preflight", "large.yaml", patch.toString()),
                folder);
    }

    private void time(String name, double targetMs, IntFunction<List<String>> command, Path folder) throws Exception {
        Distribution ms = new Distribution();
        for (int run = 0; run < 10; run++) {
            long startNs = System.nanoTime();
            Tools.run(folder, "env", command.apply(run).toArray(String[]::new));
            ms.add((System.nanoTime() - startNs) / 1e6);
        }
        report(name, ms.summary(), ms.summary().max() < targetMs);
    }

    private void report(String name, Summary ms, boolean inTime) {
        met &= inTime;
        System.out.printf(
                Locale.ROOT,
                "%-50s median %7.1f ms   p99 %7.1f ms   %s%n",
                name,
                ms.median(),
                ms.p99(),
                inTime ? "" : "MISSED");
    }
}
