package dev.paceproof.campaign.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.campaign.Repo;
import dev.paceproof.campaign.gates.Preflight;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.suite.SuiteReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** The release that opened a campaign is played by a manifest with other defaults and suites than this one's. */
class FrozenCampaignTest {
    private static final String OTHER_QUALITY = """
            tasks:
              - id: double
                instances: 4
                vars: {a: {between: [1, 1000000]}, answer: {sum: [a, a]}}
                prompt: What is twice {{a}}?
                expect: {pattern: '{{answer}}'}
            """;
    private static final String OTHER_CANARIES = """
            kind: canaries
            tasks:
              - {id: echo, vars: {a: {between: [1, 1000000]}}, prompt: 'Say {{a}}', expect: {pattern: '{{a}}'}}
            """;

    @TempDir
    Path folder;

    private Repo repo;
    private byte[] bundle;
    private Path file;

    private void unpack(String moreSpec) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("own.yaml"), "extends: quality\nname: own\n");
        repo = Repo.create(folder, moreSpec);
        bundle = Bundle.pack(CampaignFile.read(repo.file()), repo.home());
        file = Bundle.unpack(new ByteArrayInputStream(bundle), folder.resolve("unpacked"), false);
    }

    /** Its suites and four of its defaults differ, one of them a task's, and it had no key for riders. */
    private Manifest.Terms ofAnotherRelease() throws IOException {
        Manifest.Terms now = Manifest.Terms.of(file, repo.home());
        SortedMap<String, String> suites = new TreeMap<>(Map.of("quality", OTHER_QUALITY, "canaries", OTHER_CANARIES));
        SuiteReader reader = new SuiteReader(0, 0, suites);
        ObjectNode checks = now.trial().withObjectProperty("checks").without("riders");
        checks.set(
                "canaries",
                JsonMerge.tree(reader.read(Value.ofFlag("", "canaries"))).path("tasks"));
        checks.putArray("suites")
                .add(JsonMerge.tree(
                        reader.read(Value.ofFlag("", folder.resolve("own.yaml").toString()))));
        checks.at("/suites/0/tasks").forEach(task -> task.asObject().put("max_tokens", 77));
        now.trial().withObjectProperty("policy").put("min_gain", 0.07);
        now.trial().at("/sides/0/origin/build/limits").asObject().put("processes", 33);
        now.rules().asObject().put("max_patch_bytes", 12);
        return new Manifest.Terms(now.trial(), now.rules(), now.files(), suites);
    }

    private CampaignFile read(Manifest.Terms terms, long seed) {
        CampaignFile now = CampaignFile.read(file);
        return new FrozenCampaign(terms, file).read(now.spec().name(), now.rules(), seed);
    }

    private static void assertIsOfTheOtherRelease(TrialSpec spec) {
        assertThat(spec.policy().minGain()).isEqualTo(0.07);
        assertThat(spec.checks().riders()).isZero();
        assertThat(spec.sides()
                        .getFirst()
                        .origin()
                        .orElseThrow()
                        .build()
                        .limits()
                        .processes())
                .isEqualTo(33);
        assertThat(spec.checks().canaries()).extracting(Task::id).containsExactly("echo");
        assertThat(spec.checks().suites().getFirst().tasks())
                .hasSize(4)
                .allMatch(task -> task.maxTokens() == 77 && task.question().startsWith("What is twice"));
    }

    @Test
    void underTheReleaseThatOpenedItTheManifestGivesWhatTheFileGivesAtAnySeed() throws Exception {
        Files.writeString(folder.resolve("m.gguf"), "weights");
        Files.writeString(folder.resolve("prompts.txt"), "one\ntwo\n");
        unpack("""
                baseline: {weights: m.gguf, args: m.gguf}
                workload: {dataset: prompts.txt}
                checks: {suites: [own.yaml, Protocol, canaries], reasoning_tokens: 9}
                """);
        Files.createSymbolicLink(file.resolveSibling("weights/m.gguf"), folder.resolve("m.gguf"));
        Manifest.Terms terms = Manifest.Terms.of(file, repo.home());

        for (long seed : new Random(1).longs(12, 0, 1L << 53).toArray()) {
            assertThat(Json.pretty(read(terms, seed))).isEqualTo(Json.pretty(CampaignFile.read(file, seed)));
        }
        assertThat(new FrozenCampaign(terms, file).changedFiles(repo.home())).isEmpty();
        Files.writeString(file.resolveSibling("files/dataset/prompts.txt"), "three\n");
        Files.delete(folder.resolve("m.gguf"));
        assertThat(new FrozenCampaign(terms, file).changedFiles(repo.home()))
                .containsExactly("files", "weights/m.gguf");
    }

    @Test
    void neitherTheDefaultsNorTheSuitesOfTheRunningReleaseReachARound() throws Exception {
        unpack("checks: {suites: own.yaml}\n");
        assertThat(CampaignFile.read(file).spec().checks().riders()).isPositive();

        CampaignFile one = read(ofAnotherRelease(), 1);
        CampaignFile other = read(ofAnotherRelease(), 2);

        assertIsOfTheOtherRelease(one.spec());
        assertIsOfTheOtherRelease(other.spec());
        assertThat(one.rules().maxPatchBytes()).isEqualTo(12);
        assertThat(one.spec().checks().canaries())
                .doesNotContainAnyElementsOf(other.spec().checks().canaries());
        for (Task task : one.spec().checks().suites().getFirst().tasks()) {
            assertThat(task).isNotIn(other.spec().checks().suites().getFirst().tasks());
            assertThat(task.expect().pattern())
                    .isEqualTo(Integer.toString(
                            2 * Integer.parseInt(task.question().replaceAll("\\D", ""))));
        }
    }

    @Test
    void aSuiteThatWasADefaultIsDrawnThoughTheFileDoesNotNameIt() throws Exception {
        unpack("checks: {suites: quality}\n");
        Manifest.Terms terms = Manifest.Terms.of(file, repo.home());
        Checks wanted = CampaignFile.read(file, 5).spec().checks();
        Files.writeString(
                file, Json.pretty(Json.MAPPER.readTree(file).asObject().without("checks")));

        assertThat(Json.pretty(read(terms, 5).spec().checks())).isEqualTo(Json.pretty(wanted));
    }

    @Test
    void definitionsThatDoNotGiveTheFrozenTasksAreRefused() throws Exception {
        unpack("checks: {suites: own.yaml}\n");
        Manifest.Terms terms = ofAnotherRelease();
        terms.builtInSuites().put("quality", OTHER_QUALITY.replace("instances: 4", "instances: 3"));

        assertThatThrownBy(() -> read(terms, 1)).hasMessageContaining("do not give the tasks");
    }

    @Test
    void theFirstReleasesSuitesStillGiveTheTasksThatItDrew() throws IOException {
        Checks drawn = Json.MAPPER.readValue(
                getClass().getResourceAsStream("/golden/first-release-checks-at-seed-7.json"), Checks.class);
        SuiteReader reader = new SuiteReader(7, 0, FrozenSuites.ofFirstRelease());

        assertThat(Json.pretty(reader.read(Value.ofFlag("", "canaries")).tasks()))
                .isEqualTo(Json.pretty(drawn.canaries()));
        assertThat(Json.pretty(Stream.of("quality", "protocol")
                        .map(name -> reader.read(Value.ofFlag("", name)))
                        .toList()))
                .isEqualTo(Json.pretty(drawn.suites()));
    }

    private FetchedCampaign fetched() throws Exception {
        unpack("checks: {suites: own.yaml}\n");
        byte[] manifest = Json.MAPPER.writeValueAsBytes(new Manifest(1, 1, "tools", "image", ofAnotherRelease()));
        return FetchedCampaign.at(FetchedCampaign.write(bundle, manifest, folder.resolve("fetched"))
                        .file())
                .orElseThrow();
    }

    @Test
    void preflightAndRehearsalsFollowTheManifest() throws Exception {
        FetchedCampaign fetched = fetched();
        Path patch = Files.write(folder.resolve("a.patch"), repo.patch("echo more >> src/a.c; git diff"));

        assertIsOfTheOtherRelease(
                fetched.spec(CampaignFile.read(fetched.file(), 3).spec()));
        assertThat(fetched.changes(repo.home())).isEmpty();
        assertThat(fetched.overruled())
                .contains("/trial/policy/min_gain", "/trial/checks/suites", "/rules/max_patch_bytes");
        assertThat(Preflight.of(CampaignFile.readAtHome(fetched.file()), patch, repo.home(), null)
                        .reason())
                .isEqualTo(Reason.TOO_LARGE);
        assertThat(Preflight.of(CampaignFile.readAtHome(repo.file()), patch, repo.home(), null)
                        .accepted())
                .isTrue();
    }

    @Test
    void aSubmittersOwnEditIsAllThatChangesAndIsNamed() throws Exception {
        FetchedCampaign fetched = fetched();
        ObjectNode edited = Json.MAPPER.readTree(fetched.file()).asObject();
        edited.withObjectProperty("policy").put("max_pairs", 8);
        Files.writeString(fetched.file(), Json.pretty(edited));

        assertIsOfTheOtherRelease(fetched.read().spec());
        assertThat(fetched.read().spec().policy().maxPairs()).isEqualTo(8);
        assertThat(fetched.changes(repo.home())).containsExactly("/trial/policy/max_pairs");
    }

    @Test
    void aDamagedManifestIsNamed() throws Exception {
        Path fetched = fetched().file();
        for (String text : List.of("", "{}", "{\"terms\": {\"files\": {}, \"trial\": 3}}")) {
            Files.writeString(fetched.resolveSibling(Bundle.MANIFEST), text);
            assertThatThrownBy(() -> CampaignFile.readAtHome(fetched))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("manifest.json is damaged");
        }
    }
}
