package dev.paceproof.cli.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.Hosts;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.trial.runs.RunIndex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PruneTest {
    @TempDir
    Path folder;

    private Path file(String name, String text, int daysOld) throws IOException {
        Path file = folder.resolve("home/" + name);
        StateFiles.replace(file, text);
        FileTime time = FileTime.from(Instant.now().minus(Duration.ofDays(daysOld)));
        Files.setLastModifiedTime(file.getParent(), time);
        return Files.setLastModifiedTime(file, time);
    }

    private Path blob(String text, int daysOld) throws IOException {
        return file("oci/blobs/sha256/" + Sha256.of(text), text, daysOld);
    }

    @Test
    void onlyWhatIsOldAndUnusedGoes() throws IOException {
        Shell shell = new Shell(folder, Map.of());
        List<Path> old = List.of(
                file("caches/old/kernel", "x", 40),
                file("images/old/config.json", "x", 40),
                blob("a layer of no image", 40));
        List<Path> kept = List.of(
                file("caches/used/old-kernel", "x", 40),
                file("caches/used/.used", "", 1),
                file("models/model.gguf", "x", 400),
                blob("a shared layer", 40),
                blob("{\"layers\": [{\"digest\": \"sha256:" + Sha256.of("a shared layer") + "\"}]}", 1));
        assertThat(shell.run("prune --dry-run --json").json().path("items")).hasSize(3);
        assertThat(old).allMatch(Files::exists);
        assertThat(shell.run("prune").status()).isZero();
        assertThat(old).noneMatch(Files::exists);
        assertThat(kept).allMatch(Files::exists);
    }

    @Test
    void runsGoOnlyWhenAskedAndNeverFromAFolderOfTheUsers() throws InterruptedException {
        Shell shell = new Shell(folder, Map.of());
        RunIndex index = new RunIndex(folder.resolve("home/runs"));
        Function<Path, RunFolder> run = out -> index.create(
                out,
                RunHeader.start("compare", 1, "a run", 1L, Hosts.describe(), "test", InstantSource.system()),
                Map.of());
        List<RunFolder> runs = List.of(run.apply(null), run.apply(folder.resolve("mine")), run.apply(null));
        runs.subList(0, 2).forEach(index::markStopped);
        Thread.sleep(20);
        shell.run("prune --older-than 1ms");
        assertThat(index.all()).hasSize(3);
        shell.run("prune --runs --older-than 1ms");
        assertThat(runs).extracting(each -> Files.exists(each.root())).containsExactly(false, true, true);
    }
}
