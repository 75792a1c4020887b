package dev.paceproof.engine.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.evidence.spec.StartState;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class PageCacheTest {
    /** Under the build's folder, since the system's temporary one is often in memory, where no page can be evicted. */
    @Test
    void evictsOnlyTheNamedFileAndReportsWhatItFinds() throws IOException {
        assumeThat(ProcessTable.hasProcfs()).as("only Linux evicts").isTrue();
        Path folder = Files.createTempDirectory(Path.of("target"), "pages").toAbsolutePath();
        try {
            List<String> named = List.of(
                    Files.write(folder.resolve("named"), new byte[4 << 20]).toString());
            Path other = Files.write(folder.resolve("other"), new byte[4 << 20]);

            assertThat(PageCache.prepare(named, StartState.Weights.COLD).observed())
                    .isEqualTo(StartState.Weights.COLD);
            assertThat(PageCache.prepare(named, StartState.Weights.WARM).observed())
                    .isEqualTo(StartState.Weights.WARM);

            try (FileChannel channel = FileChannel.open(other);
                    Arena arena = Arena.ofConfined()) {
                var mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, 4 << 20, arena);
                PageCache.prepare(named, StartState.Weights.COLD);
                assertThat(mapped.isLoaded()).as("a file that was not named").isTrue();
                mapped.load();
                assertThat(PageCache.prepare(List.of(other.toString()), StartState.Weights.COLD)
                                .observed())
                        .as("mapped pages stay")
                        .isEqualTo(StartState.Weights.WARM);
            }
        } finally {
            StateFiles.deleteTree(folder);
        }
    }
}
