package dev.paceproof.fleet.parcel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrialParcelTest {
    @TempDir
    Path folder;

    private Home home() {
        return new Home(folder.resolve("home"));
    }

    private TrialSpec spec(String baseline, String more) throws IOException {
        Path file = Files.writeString(
                Files.createDirectories(folder.resolve("sender")).resolve("spec.yaml"),
                "baseline: " + baseline + "\ncandidate: {command: 'b {port}'}\n" + more);
        return new JobReader(Job.COMPARE).read(Settings.of(file), Map.of());
    }

    private TrialSpec plain() throws IOException {
        return spec("{command: 'a {port}'}", "");
    }

    @Test
    void theDatasetAndTheJudgeTravelAndNothingElseChanges() throws Exception {
        Path dataset = Files.writeString(folder.resolve("prompts.txt"), "one\n");
        TrialSpec spec = spec("{command: 'a {port}'}", "workload: {dataset: ../prompts.txt}");
        byte[] parcel = TrialParcel.ofJob(spec, 2).pack(home());
        Files.delete(dataset);
        StateFiles.deleteTree(folder.resolve("sender"));

        TrialParcel arrived = TrialParcel.unpack(parcel, folder.resolve("worker"), home());

        assertThat(arrived.judgeVersion()).isEqualTo(2);
        assertThat(Path.of(arrived.spec().workload().prompts().dataset()))
                .startsWith(folder.resolve("worker"))
                .hasContent("one");
        assertThat(arrived.spec().sides())
                .extracting(Side::directory)
                .containsOnly(folder.resolve("worker").toString());
        assertThat(new HostPaths(arrived.spec()).portable(spec)).isEqualTo(new HostPaths(spec).portable(spec));
    }

    @Test
    void aParcelOfTheFirstReleaseMeansJudgeOne() throws IOException {
        Path old = Files.createDirectory(folder.resolve("old"));
        Json.MAPPER.writeValue(old.resolve("trial.json"), Map.of("spec", plain(), "weight_hashes", Map.of()));

        assertThat(TrialParcel.read(new ByteArrayInputStream(Archives.pack(old)), folder.resolve("read"))
                        .judgeVersion())
                .isOne();
    }

    @Test
    void aCampaignRunsOnlyOnItsOwnWeights() throws Exception {
        Path weights = Files.writeString(folder.resolve("m.gguf"), "weights");
        Files.createSymbolicLink(folder.resolve("link.gguf"), weights);
        byte[] parcel = TrialParcel.ofCampaign(
                        spec("{command: 'a {port}', weights: ../link.gguf}", ""), 1, "registry/engines", home())
                .pack(home());

        assertThat(TrialParcel.unpack(parcel, folder.resolve("one"), home())
                        .spec()
                        .sides()
                        .getFirst()
                        .weights())
                .containsExactly(weights.toString());
        Files.writeString(weights, "other weights");
        assertThatThrownBy(() -> TrialParcel.unpack(parcel, folder.resolve("other"), home()))
                .hasMessageContaining("does not have the campaign's weights");
    }

    @Test
    void aUrlOrASecretIsNeverSent() {
        assertThatThrownBy(() -> TrialParcel.ofJob(spec("{url: 'http://127.0.0.1:1'}", ""), 1))
                .hasMessageContaining("baseline is a URL");
        assertThatThrownBy(() -> TrialParcel.ofJob(spec("{command: 'a {port}', env: {HF_TOKEN: hf_s3cret}}", ""), 1))
                .hasMessageContaining("holds a secret")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void whatIsNoTrialIsRefused() throws IOException {
        Path empty = Files.createDirectory(folder.resolve("empty"));
        Files.writeString(empty.resolve("trial.json"), "{}");

        assertThatThrownBy(
                        () -> TrialParcel.read(new ByteArrayInputStream(Archives.pack(empty)), folder.resolve("one")))
                .hasMessage("it holds no trial");
        assertThatThrownBy(() -> TrialParcel.read(new ByteArrayInputStream(new byte[99]), folder.resolve("other")))
                .hasMessage("it is no ZIP file");
    }
}
