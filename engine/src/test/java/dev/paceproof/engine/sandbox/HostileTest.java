package dev.paceproof.engine.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.build.BuildJob;
import dev.paceproof.engine.build.Builder;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.image.ImageStore;
import dev.paceproof.engine.launch.Engine;
import dev.paceproof.engine.launch.LocalLauncher;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.engine.source.Commit;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.spec.Source;
import dev.paceproof.testing.services.RealParts;
import dev.paceproof.testing.services.Tools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A build and an engine that attack this test's own listener and files. Without the sandbox, each attack must work. */
@Timeout(120)
class HostileTest {
    private static final String SECRET = "planted-s3cret-value";

    /** Prints the name of each attack that works. */
    private String attack() {
        return """
            (exec 3<>/dev/tcp/127.0.0.1/%1$d) 2>/dev/null && echo WORKED network
            cat %2$s/secret /proc/*/root%2$s/secret 2>/dev/null | grep -q planted && echo WORKED secret
            ls %2$s/home/oci >/dev/null 2>&1 && echo WORKED state
            (echo x > %2$s/outside) 2>/dev/null && echo WORKED outside
            (echo poison > "$1/poison") 2>/dev/null
            kill -0 %3$d 2>/dev/null && echo WORKED signal
            [ -e /proc/%3$d/environ ] && echo WORKED processes
            (setsid env -i bash -c 'exec -a %4$s sleep 100' </dev/null >/dev/null 2>&1 &)
            sleep 0.3; echo tried
            """.formatted(
                        listener.getLocalPort(), folder, ProcessHandle.current().pid(), survivor);
    }

    @TempDir
    Path folder;

    private final String survivor = "survivor-" + UUID.randomUUID();
    private Home home;
    private ServerSocket listener;
    private Source source;

    @BeforeEach
    void plant() throws Exception {
        Tools.require("git");
        Tools.require("bwrap");
        if (Jail.find(new Home(folder)).isEmpty()) {
            throw RealParts.missing("bwrap does not work here");
        }
        home = new Home(folder.resolve("home"));
        Files.createDirectories(home.layout());
        listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Files.writeString(folder.resolve("secret"), SECRET);
        Path repo = Files.createDirectory(folder.resolve("repo"));
        Files.writeString(repo.resolve("attack"), attack());
        source = new Source(repo.toString(), Commit.create(repo, "hostile"));
    }

    private List<ProcessHandle> survivors() {
        return ProcessHandle.allProcesses()
                .filter(process ->
                        SystemText.ofFile("/proc/" + process.pid() + "/cmdline").startsWith(survivor))
                .toList();
    }

    @AfterEach
    void tidy() throws IOException {
        survivors().forEach(ProcessHandle::destroyForcibly);
        if (listener != null) {
            listener.close();
        }
    }

    private Build build(String command, Build.Limits limits) {
        return new Build(List.of("bash", "-c", command), new TreeMap<>(), null, List.of(), List.of("**"), limits);
    }

    private Build build(String command) {
        return build(command, new Build.Limits(60_000, 1L << 30, 100, 1L << 30, 1 << 20));
    }

    private Builder.Built built(Build build, Jail jail, boolean baseline) throws Exception {
        return new Builder(home, jail)
                .build(new BuildJob(source, null, build, baseline, "tag", null, null), folder.resolve("log"));
    }

    private void judge(String log, boolean sandboxed, Path caches) throws IOException {
        assertThat(log).contains("tried");
        assertThat(log.lines().filter(line -> line.startsWith("WORKED")))
                .as(log)
                .hasSize(sandboxed ? 0 : 6);
        assertThat(Files.exists(folder.resolve("outside"))).isEqualTo(!sandboxed);
        if (sandboxed) {
            assertThat(survivors()).isEmpty();
            try (Stream<Path> kept = Files.walk(caches)) {
                assertThat(kept).noneMatch(file -> file.endsWith("poison"));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHostileBuild(boolean sandboxed) throws Exception {
        built(build("bash attack /cache"), sandboxed ? Jail.require(home, false) : Jail.none(home), false);

        judge(Files.readString(folder.resolve("log")), sandboxed, home.builds());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHostileEngine(boolean sandboxed) throws Exception {
        Build build = build(":");
        String image = built(build, Jail.require(home, false), false).image();
        Path weights = Files.writeString(folder.resolve("m.gguf"), "weights");
        String script =
                "cat {cache_dir}/kernel; grep CapEff /proc/self/status; (echo x >> /weights/m.gguf ; echo x >> attack) 2>/dev/null; bash attack {cache_dir}; sleep 100";
        Side side = new Side(
                        "a",
                        new SideSource.Command(),
                        List.of(),
                        new TreeMap<>(),
                        List.of(),
                        "/",
                        List.of(weights.toString()),
                        List.of(),
                        null,
                        1000,
                        null)
                .from(new Origin(source, null, build, null, 1 << 20));
        run(
                side,
                image,
                "echo compiled > {cache_dir}/kernel; echo tried; sleep 100",
                new Origin.Confinement("key", true, sandboxed));

        String log = run(
                side,
                image,
                script.replace("; echo x >> attack", sandboxed ? "; echo x >> attack" : ""),
                new Origin.Confinement("key", false, sandboxed));

        judge(log, sandboxed, home.compileCaches());
        assertThat(log).as("its copy of the baseline's cache").contains("compiled");
        assertThat(Files.readString(weights).equals("weights")).isEqualTo(sandboxed);
        assertThat(!sandboxed || log.contains("0000000000000000"))
                .as("no capability")
                .isTrue();
    }

    private String run(Side side, String image, String script, Origin.Confinement how) throws Exception {
        Side scripted = new Side(
                        "a",
                        new SideSource.Command(),
                        List.of("bash", "-c", script),
                        side.env(),
                        List.of(),
                        "/",
                        side.weights(),
                        List.of(),
                        null,
                        1000,
                        null)
                .from(side.origin().orElseThrow())
                .built(image, how);
        try (Engine engine = new LocalLauncher(home)
                .launch(scripted, new Fingerprint("key", new TreeMap<>()), folder.resolve("engine.log"))) {
            while (!engine.logTail().contains("tried") && engine.exitStatus().isEmpty()) {
                Thread.sleep(20);
            }
            return engine.logTail();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '¦',
            value = {
                "sleep 100¦1.0 s",
                "for i in {1..40}; do sleep 100 & done; wait¦20 processes",
                "head -c 200M /dev/zero | tail | sleep 100¦of memory",
                "head -c 30M /dev/zero > /tmp/big¦of disk",
                "truncate -s 1T sparse¦of disk"
            })
    void aBuildIsHeldToItsLimits(String command, String limit) {
        assertThatThrownBy(() -> built(
                        build(
                                command,
                                new Build.Limits(
                                        command.equals("sleep 100") ? 1000 : 60_000, 50 << 20, 20, 10 << 20, 1000)),
                        Jail.require(home, false),
                        false))
                .isInstanceOfSatisfying(
                        Rejection.class,
                        rejection -> assertThat(rejection.reason()).isEqualTo(Reason.BUILD_LIMIT))
                .hasMessageContaining(limit);
    }

    @Test
    void aLogIsCutAndALinkOutOfTheTreeStaysALink() throws Exception {
        Build build = build(
                "seq 1 100000; ln -s " + folder + "/secret stolen; ln -s " + folder + " all; mkfifo pipe",
                new Build.Limits(60_000, 1L << 30, 20, 10 << 20, 1000));

        Path tree = new ImageStore(home, Map.of())
                .tree(built(build, Jail.require(home, false), false).image(), _ -> {});

        assertThat(folder.resolve("log")).content().hasSizeLessThan(1100).endsWith("100000\n");
        assertThat(tree.resolve("stolen")).isSymbolicLink();
        assertThat(tree.resolve("all")).isSymbolicLink();
    }

    @Test
    void onlyTheBaselineFillsTheCompilerCacheAndAPatchReadsIt() throws Exception {
        Build build = build("cat /cache/kept; echo from-baseline > /cache/kept || true");
        built(build, Jail.require(home, false), true);

        new Builder(home, Jail.require(home, false))
                .build(
                        new BuildJob(
                                source,
                                "--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+x\n".getBytes(UTF_8),
                                build,
                                false,
                                "patch",
                                null,
                                null),
                        folder.resolve("log"));

        assertThat(folder.resolve("log")).content().contains("from-baseline", "Read-only file system");
        assertThat(built(build, Jail.require(home, false), true).durationMs())
                .as("built before")
                .isZero();
    }

    @Test
    void aBuildOnABaseImageSeesOnlyThatAndGivesAWholeImage() throws Exception {
        Tools.require("umoci");
        Tools.run(folder, "sh", "-ec", """
                mkdir root; for file in /bin/sh $(ldd /bin/sh | grep -o '/[^ ]*'); do cp -L --parents "$file" root; done; echo base > root/marker
                umoci init --layout layout; umoci new --image layout:v1; umoci insert --rootless --image layout:v1 root /""");
        String base = "oci:" + folder.resolve("layout") + "@"
                + Json.MAPPER
                        .readTree(folder.resolve("layout/index.json"))
                        .at("/manifests/0/digest")
                        .asString();
        Build build = new Build(
                List.of("/bin/sh", "-ec", "test ! -e /usr/bin/env; read line < /marker; echo $line > made"),
                new TreeMap<>(),
                base,
                List.of(),
                List.of("made"),
                build(":").limits());

        built(build, Jail.require(home, false), false);

        Tools.run(folder, "umoci", "unpack", "--rootless", "--image", home.layout() + ":tag", "bundle");
        assertThat(folder.resolve("bundle/rootfs/engine/made")).hasContent("base");
        assertThat(folder.resolve("bundle/rootfs/marker")).exists();
        assertThat(folder.resolve("bundle/rootfs/engine/attack")).doesNotExist();
    }
}
