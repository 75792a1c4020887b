package dev.paceproof.fleet.parcel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.Seals;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Sha256;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** What a server makes of evidence from a worker that is honest, broken or lying. */
class ResultParcelTest {
    @TempDir
    Path folder;

    private RunFolder run;
    private TrialSpec spec;
    private int judgeVersion = 1;
    private final SortedMap<String, String> weights = new TreeMap<>();

    @BeforeEach
    void takeARealRun() throws IOException {
        Archives.unpack(
                Files.newInputStream(Path.of("../cli/src/test/resources/golden/format-1-judge-1.zip")),
                folder.resolve("golden"));
        run = RunFolder.open(Files.move(
                folder.resolve("golden/damaged"),
                Files.createDirectory(folder.resolve("out")).resolve(ResultParcel.EVIDENCE)));
        for (String report : List.of("report.html", "report.md")) {
            Files.deleteIfExists(run.root().resolve(report));
        }
        spec = run.read(RunFolder.SPEC, TrialSpec.class);
    }

    private RunFolder open() throws IOException, InterruptedException {
        Home home = new Home(folder.resolve("home"));
        return ResultParcel.open(
                new ByteArrayInputStream(Archives.pack(folder.resolve("out"))),
                new ByteArrayInputStream(new TrialParcel(spec, judgeVersion, weights).pack(home)),
                folder.resolve("in"),
                home);
    }

    private void dropTheLastSeal() throws IOException {
        List<String> seals = Files.readAllLines(run.root().resolve(Seals.FILE));
        Files.write(run.root().resolve(Seals.FILE), seals.subList(0, seals.size() - 1));
    }

    @Test
    void honestEvidenceIsTaken() throws Exception {
        assertThat(open().seals().digest()).isEqualTo(run.seals().digest());
    }

    @Test
    void aVerdictThatTheEvidenceDoesNotGiveIsRefusedThoughItIsSealed() throws IOException {
        dropTheLastSeal();
        run.finish(run.read(RunFolder.RESULT, ObjectNode.class).put("verdict", "faster"));
        assertThatThrownBy(this::open).hasMessageContaining("the evidence gives \"incorrect\"");
    }

    @Test
    void anUnfinishedTrialIsRefused() throws IOException {
        dropTheLastSeal();
        assertThatThrownBy(this::open).hasMessageContaining("no sealed result");
    }

    @Test
    void aFileThatTheServerWouldPublishUnsealedIsRefused() throws IOException {
        Files.writeString(run.root().resolve("report.html"), "planted");
        assertThatThrownBy(this::open).hasMessageContaining("is not sealed");
    }

    @Test
    void anotherSeedIsRefused() {
        spec = new TrialSpec(spec.name(), spec.seed() + 1, spec.sides(), spec.workload(), spec.policy(), spec.checks());
        assertThatThrownBy(this::open).hasMessageContaining("another trial");
    }

    @Test
    void swappedSidesAreRefused() {
        spec = spec.withSides(List.of(
                spec.sides().getLast().named(Side.BASELINE),
                spec.sides().getFirst().named(Side.CANDIDATE)));
        assertThatThrownBy(this::open).hasMessageContaining("another trial");
    }

    @Test
    void anotherJudgeThanTheOneAskedForIsRefused() {
        judgeVersion = 2;

        assertThatThrownBy(this::open).hasMessageContaining("judge version 1, and 2 was asked for");
    }

    @Test
    void otherWeightsAreRefused() {
        weights.put("/models/m.gguf", Sha256.of("weights"));
        assertThatThrownBy(this::open).hasMessageContaining("other weights");
    }
}
