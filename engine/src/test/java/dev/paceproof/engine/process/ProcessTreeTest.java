package dev.paceproof.engine.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.testing.services.Tools;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessTreeTest {
    @TempDir
    Path folder;

    /** The second case is how macOS is served. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void endsEveryMemberAndNoBystander(boolean throughPsAndPerl) throws Exception {
        if (throughPsAndPerl) {
            Tools.require("ps");
        }
        List<String> script = List.of(Fixtures.unrulyTree(folder).toString());
        List<String> command = throughPsAndPerl
                ? Stream.concat(Sessions.THROUGH_PERL.stream(), script.stream()).toList()
                : Sessions.detached(script);
        String mark = UUID.randomUUID().toString();
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("MARK", mark);
        Process root = builder.start();
        ProcessTree tree =
                ProcessTree.of(throughPsAndPerl ? new PsTable() : ProcessTable.ofThisHost(), "MARK=" + mark, root);
        ProcessBuilder nearMiss = new ProcessBuilder("sleep", "120");
        nearMiss.environment().put("MARK", mark + "0");
        Process bystander = nearMiss.start();
        try {
            List<Long> pids = Fixtures.awaitPids(folder.resolve("pids"), Fixtures.UNRULY_COUNT);

            assertThat(tree.end(Duration.ofSeconds(30))).isEqualTo(pids.size());
            assertThat(pids).noneMatch(Fixtures::isRunning);
            assertThat(bystander.isAlive()).isTrue();
        } finally {
            bystander.destroyForcibly();
        }
    }

    @Test
    void psDescribesThisProcess() {
        Tools.require("ps");
        PsTable table = new PsTable();
        long self = ProcessHandle.current().pid();

        assertThat(table.self().parent())
                .isEqualTo(ProcessHandle.current().parent().orElseThrow().pid());
        assertThat(table.memory(List.of(self)).getFirst().residentBytes()).isGreaterThan(10 << 20);
        assertThat(table.details(self).orElseThrow().executable()).endsWith("java");
    }

    @Test
    void psRowsHaveOneDigitDaysAndNoZombies() {
        String output =
                "  12     1    12 Ss   Thu Jan  1 00:00:07 1970    \n  13    12    12 Z+   Thu Jan  1 00:00:08 1970\n";

        assertThat(PsTable.parse(output)).containsExactly(new ProcessTable.Row(new ProcessId(12, 7), 1, 12, 0));
    }

    @Property(tries = 200, seed = "3")
    void aProcessNameCannotForgeItsFields(@ForAll @StringLength(max = 8) String name) {
        String stat = "9 (" + name + ") Z 1 ) S 2 3 4 0 -1 0 0 0 0 0 10 20 30 40 20 0 1 0 777 1000 5\n";

        assertThat(ProcfsTable.parse(9, stat)).contains(new ProcessTable.Row(new ProcessId(9, 777), 2, 4, 100));
    }

    @Test
    void aZombieRunsWhileItHasOtherThreads() {
        String stat = "9 (a) Z 2 3 4 0 -1 0 0 0 0 0 0 0 0 0 20 0 # 0 777 0 0\n";

        assertThat(ProcfsTable.parse(9, stat.replace("#", "1"))).isEmpty();
        assertThat(ProcfsTable.parse(9, stat.replace("#", "8"))).isPresent();
    }
}
