package dev.paceproof.cli.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Golden;
import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.Seals;
import dev.paceproof.simulator.Simulator;
import dev.paceproof.testing.services.Browser;
import dev.paceproof.testing.tags.RealService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Evidence as each version wrote it. */
class GoldenEvidenceTest {
    @TempDir
    Path folder;

    private Path unpack(String name) throws IOException {
        String archive = name.matches("ablation|qualification") ? "format-1-judge-1-jobs" : "format-1-judge-1";
        Golden.unpack(archive, folder);
        return folder.resolve(name);
    }

    private Shell shell() {
        return new Shell(folder, Map.of());
    }

    @ParameterizedTest
    @CsvSource({
        "faster, faster",
        "damaged, incorrect",
        "crashed, incorrect",
        "ceiling, over_budget",
        "bench,",
        "check,",
        "ablation,",
        "qualification, faster"
    })
    void stillGivesItsResult(String name, String verdict) throws IOException {
        Path run = unpack(name);
        Shell.Ran verified = shell().run("verify --json", run);
        assertThat(verified.status()).as(verified.out()).isZero();
        assertThat(verified.json().path("verdict").stringValue(null)).isEqualTo(verdict);
        assertThat(shell().run("report", run).status()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "2, faster, faster",
        "2, cached, incorrect",
        "2, thinking, incorrect",
        "2, sampled, incorrect",
        "2, lossy, correct",
        "2, check,",
        "2, ablation,",
        "3, faster, faster",
        "3, cached, incorrect",
        "3, thinking, incorrect",
        "3, sampled, incorrect",
        "3, lossy, correct",
        "3, check,",
        "3, ablation,",
        "3, resumed, faster",
        "4, faster, faster",
        "4, calls, incorrect",
        "4, json, incorrect",
        "4, temperatures, incorrect",
        "5, faster, faster",
        "5, no-effect, invalid",
        "5, ablation,",
        "5, bisect,",
        "5, tune,"
    })
    void aLaterJudgesEvidenceDoesToo(int version, String name, String verdict) throws IOException {
        Golden.unpack("format-1-judge-" + version, folder);
        Path run = folder.resolve(name);

        Shell.Ran verified = shell().run("verify --json", run);

        assertThat(verified.status()).as(verified.out()).isZero();
        assertThat(verified.json().path("verdict").stringValue(null)).isEqualTo(verdict);
        assertThat(RunFolder.open(run).header().judgeVersion()).isEqualTo(version);
        assertThat(shell().run("report", run).status()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "faster, '', {}",
        "faster, /speedup, '\"9.9\"'",
        "faster, /pair_results/3,",
        "damaged, /gates/fidelity,",
        "damaged, /reasons, []",
        "ablation, /winner_command, '\"rm -r x\"'",
        "qualification, /targets, {}",
        "check, /gates, {}",
        "bench, /errors,"
    })
    void aResultThatWasChangedAndSealedAgainDoesNotVerify(String name, String pointer, String value)
            throws IOException {
        RunFolder run = RunFolder.open(unpack(name));
        JsonNode result = run.read(RunFolder.RESULT, JsonNode.class);
        JsonPointer place = JsonPointer.compile(pointer);
        assertThat(result.at(place).isMissingNode()).isFalse();
        if (pointer.isEmpty()) {
            result = Json.MAPPER.readTree(value);
        } else if (result.at(place.head()) instanceof ArrayNode list) {
            list.remove(place.last().getMatchingIndex());
        } else if (value == null) {
            result.at(place.head()).asObject().remove(place.last().getMatchingProperty());
        } else {
            result.at(place.head()).asObject().set(place.last().getMatchingProperty(), Json.MAPPER.readTree(value));
        }
        List<String> seals = Files.readAllLines(run.root().resolve(Seals.FILE));
        Files.write(run.root().resolve(Seals.FILE), seals.subList(0, seals.size() - 1));
        run.finish(result);
        Shell.Ran verified = shell().run("verify --json", run.root());
        assertThat(verified.status()).isEqualTo(3);
        assertThat(verified.json().at("/problems/0").asString()).startsWith("result.json has ");
    }

    @Test
    void aBenchUnderItsSecondRulesDoesToo() throws IOException {
        Golden.unpack("format-1-judge-4", folder);
        Path run = folder.resolve("bench");

        assertThat(RunFolder.open(run).header().judgeVersion()).isEqualTo(2);
        assertThat(shell().run("verify", run).status()).isZero();
        assertThat(shell().run("report", run).status()).isZero();
    }

    @Test
    void aSavedReferenceStillServes() throws IOException {
        try (Simulator server = Simulator.start("--ttft-ms", "0", "--token-ms", "0", "--context-tokens", "512")) {
            Shell.Ran ran = shell().run("check --json --url " + server.url() + " --against", unpack("reference.json"));
            assertThat(ran.json().at("/gates/match/status").asString())
                    .as(ran.err())
                    .isEqualTo("passed");
        }
    }

    @Test
    void anEditedRequestIsNoticedAndNotReported() throws IOException {
        Path run = unpack("faster");
        String digest = shell().run("verify --json", run).json().path("digest").asString();
        assertThat(shell().run("verify --digest " + digest, run).status()).isZero();
        assertThat(shell().run("verify --digest 0" + digest, run).status()).isEqualTo(3);

        Path requests = run.resolve("blocks/002/attempt-1/candidate/load.jsonl");
        Files.writeString(requests, Files.readString(requests).replaceFirst("\"ended_us\":\\d", "\"ended_us\":"));
        Shell.Ran verified = shell().run("verify", run);
        assertThat(verified.status()).isEqualTo(3);
        assertThat(verified.out()).contains("blocks/002/attempt-1/candidate/load.jsonl was changed");
        assertThat(shell().run("report", run).status()).isEqualTo(2);
        assertThat(shell().run("resume", run).status()).isEqualTo(2);
    }

    @Test
    @RealService
    void theHtmlReportDrawsItsChartsInARealBrowser() throws Exception {
        Path run = unpack("faster");
        Path alone = folder.resolve("alone/report.html");
        assertThat(shell().run("report --html " + alone, run).status()).isZero();
        assertThat(alone).content(UTF_8).doesNotContain("<script", "<link", "src=", "href=", "url(");

        Path shot = folder.resolve("shot.png");
        Browser.screenshot(alone, shot, folder.resolve("profile"));
        java.awt.image.BufferedImage image = javax.imageio.ImageIO.read(shot.toFile());
        int[] pixels = image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
        int candidateBlue = 0xff1a6fdb;
        assertThat(Arrays.stream(pixels).filter(pixel -> pixel == candidateBlue).count())
                .as("far more than the legends' dots")
                .isGreaterThan(1000);
    }

    @Test
    void aLedgerStillShowsItsAttemptsAndEachVerifies() throws IOException {
        Golden.unpack("format-1-judge-5", folder);
        JsonNode history =
                shell().run("history --json --ledger", folder.resolve("ledger")).json();
        assertThat(history.at("/best/attempt").asInt()).isEqualTo(2);
        assertThat(history.path("entries"))
                .hasSize(2)
                .allSatisfy(entry -> assertThat(
                                shell().run("verify", entry.path("run_dir").asString())
                                        .status())
                        .isZero());
    }
}
