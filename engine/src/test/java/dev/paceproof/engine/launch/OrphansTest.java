package dev.paceproof.engine.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.process.Fixtures;
import dev.paceproof.engine.process.ProcessId;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.engine.process.Sessions;
import dev.paceproof.evidence.identity.Fingerprint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrphansTest {
    @TempDir
    Path folder;

    private Home home;

    /** A Paceproof that starts one unruly engine, and says how it looks once it is gone. */
    static final class Owner {
        public static void main(String[] arguments) throws Exception {
            Path folder = Path.of(arguments[0]);
            Engine engine = new LocalLauncher(new Home(folder))
                    .launch(
                            Fixtures.side(folder, Map.of(), "./tree"),
                            new Fingerprint("key", new TreeMap<>()),
                            folder.resolve("log"));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                while (!engine.processes().isEmpty()) {
                    Thread.onSpinWait();
                }
                System.out.println(LocalLauncher.shuttingDown() + " " + engine.exitStatus());
            }));
            Fixtures.awaitPids(folder.resolve("pids"), Fixtures.UNRULY_COUNT);
            System.out.println(LocalLauncher.shuttingDown());
            Thread.sleep(Duration.ofMinutes(2));
        }

        private Owner() {}
    }

    @BeforeEach
    void makeHome() {
        home = new Home(folder);
    }

    private Process startOwner() throws Exception {
        Fixtures.unrulyTree(folder);
        Process owner = Fixtures.jvm(Owner.class, folder.toString());
        assertThat(owner.inputReader().readLine()).isEqualTo("false");
        return owner;
    }

    private List<Long> pids() throws InterruptedException {
        return Fixtures.awaitPids(folder.resolve("pids"), Fixtures.UNRULY_COUNT);
    }

    @Test
    void theShutdownHookEndsTheTreeAndItIsNoCrash() throws Exception {
        Process owner = startOwner();

        owner.toHandle().destroy();

        assertThat(owner.inputReader().readLine()).isEqualTo("true OptionalInt.empty");
        owner.waitFor();
        assertThat(pids()).noneMatch(Fixtures::isRunning);
        assertThat(home.launches()).isEmptyDirectory();
    }

    @Test
    void theWatchdogEndsTheTreeAfterAKill9() throws Exception {
        startOwner().toHandle().destroyForcibly();

        Fixtures.await(
                "the watchdog", () -> home.launches().toFile().list((_, name) -> !name.startsWith(".")).length == 0);
        assertThat(pids()).noneMatch(Fixtures::isRunning);
    }

    @Test
    void theNextStartEndsTheTreeWhenTheWatchdogDiedTooButNotWhileItsOwnerLives() throws Exception {
        Process owner = startOwner();
        try {
            assertThat(Orphans.reap(home)).isZero();
            List<Long> pids = pids();
            owner.children().filter(child -> !pids.contains(child.pid())).forEach(ProcessHandle::destroyForcibly);
        } finally {
            owner.destroyForcibly().waitFor();
        }
        assertThat(pids()).allMatch(Fixtures::isRunning);

        assertThat(Orphans.reap(home)).isOne();
        assertThat(pids()).noneMatch(Fixtures::isRunning);
        assertThat(Orphans.reap(home)).isZero();
    }

    @Test
    void onlyTheRecordedPidWithTheRecordedStartInThisScopeIsEnded() throws Exception {
        ProcessTable table = ProcessTable.ofThisHost();
        Process sleeper = new ProcessBuilder(Sessions.detached(List.of("sleep", "120"))).start();
        try {
            ProcessId real = table.row(sleeper.pid()).orElseThrow().id();
            ProcessId earlier = new ProcessId(real.pid(), real.start() - 1);
            ProcessId deadOwner = new ProcessId(ProcessHandle.current().pid(), 1);
            String marker = Watchdog.MARKER_NAME + "=none";
            new LaunchRecord(table.scope(), deadOwner, marker, List.of(earlier), null)
                    .write(home.launches().resolve("reused"));
            new LaunchRecord("another boot", deadOwner, marker, List.of(real), null)
                    .write(home.launches().resolve("foreign"));
            Files.writeString(home.launches().resolve("damaged"), table.scope() + "\nPATH=/bin\n1 1\n");

            assertThat(Orphans.reap(home)).isZero();
            assertThat(sleeper.isAlive()).isTrue();

            new LaunchRecord(table.scope(), deadOwner, marker, List.of(real), null)
                    .write(home.launches().resolve("true"));
            assertThat(Orphans.reap(home)).isOne();
            assertThat(Fixtures.isRunning(sleeper.pid())).isFalse();
        } finally {
            sleeper.destroyForcibly();
        }
    }
}
