package dev.paceproof.engine.launch;

import dev.paceproof.core.identity.Fingerprint;
import dev.paceproof.core.identity.Secrets;
import dev.paceproof.core.spec.Side;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.identity.FileHashes;
import dev.paceproof.engine.identity.Sides;
import dev.paceproof.engine.process.Ports;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.engine.process.ProcessTree;
import dev.paceproof.engine.process.Sessions;
import dev.paceproof.engine.telemetry.GpuWatch;
import dev.paceproof.engine.telemetry.Monitor;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a side's command on this machine, with no shell between, in a session of its own. */
public final class LocalLauncher implements Launcher {
    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final Duration GPU_DRAIN_LIMIT = Duration.ofSeconds(30);

    private final Home home;
    private final ProcessTable table = ProcessTable.ofThisHost();
    private final Gpus gpus;
    private final Duration grace;

    public LocalLauncher(Home home) {
        this(home, Gpus.ofThisHost(), GRACE);
    }

    LocalLauncher(Home home, Gpus gpus, Duration grace) {
        this.home = home;
        this.gpus = gpus;
        this.grace = grace;
    }

    /** True from before the shutdown hook signals any engine: a failure seen after that is not the engine's. */
    public static boolean shuttingDown() {
        return RunningEngines.shuttingDown();
    }

    @Override
    public Engine launch(Side side, Fingerprint fingerprint, Path logFile) throws IOException, InterruptedException {
        String url = side.url();
        if (url != null) {
            return new RemoteEngine(URI.create(url));
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return RunningEngines.add(() -> start(side, CompileCache.open(home, side, fingerprint), logFile));
    }

    private Engine start(Side side, CompileCache cache, Path logFile) throws IOException {
        Placeholders placeholders = new Placeholders(Ports.free(), cache.folder());
        ProcessBuilder builder = describe(side, cache, placeholders);
        Secrets secrets = Secrets.ofProcess(side.command(), builder.environment());
        GpuWatch gpu = new GpuWatch(gpus, GPU_DRAIN_LIMIT);
        LocalEngine.Running running = run(builder, new EngineLog(logFile, secrets));
        Monitor monitor = new Monitor(table, running.tree(), gpu);
        monitor.start(running.watchdog()::remember);
        return new LocalEngine(
                URI.create("http://" + Ports.LOOPBACK + ":" + placeholders.port()),
                running,
                monitor,
                new ProcessIdentities(table, new FileHashes(home), placeholders, secrets),
                cache,
                grace);
    }

    private static ProcessBuilder describe(Side side, CompileCache cache, Placeholders placeholders) {
        ProcessBuilder builder = new ProcessBuilder();
        Map<String, String> environment = builder.environment();
        cache.pointInto(environment);
        environment.put("PWD", side.directory());
        Sides.applyEnvironment(side, environment);
        side.env().forEach((name, value) -> environment.put(name, placeholders.expand(value)));
        List<String> command = Stream.concat(
                        Stream.of(Sides.program(side, environment).toString()),
                        side.command().stream().skip(1).map(placeholders::expand))
                .toList();
        return builder.command(Sessions.detached(command))
                .directory(new File(side.directory()))
                .redirectInput(Sessions.NO_INPUT)
                .redirectErrorStream(true);
    }

    /**
     * Output goes through {@code cat} because the JVM closes a child's pipe when that child exits. A server whose
     * wrapper script had exited would then die of SIGPIPE at its next line of log.
     */
    private LocalEngine.Running run(ProcessBuilder builder, EngineLog log) throws IOException {
        Watchdog watchdog = null;
        try {
            watchdog = new Watchdog(home, table);
            String marker = watchdog.mark(builder.environment());
            ProcessBuilder relay = new ProcessBuilder(Sessions.detached(List.of("cat", "-u")))
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            List<Process> pipeline = ProcessBuilder.startPipeline(List.of(builder, relay));
            Process root = pipeline.getFirst();
            InputStream output = pipeline.getLast().getInputStream();
            Thread.ofPlatform().daemon().name("engine-log").start(() -> log.copy(output));
            return new LocalEngine.Running(
                    root, pipeline.getLast(), ProcessTree.of(table, marker, root), watchdog, log);
        } catch (IOException e) {
            log.copy(InputStream.nullInputStream());
            if (watchdog != null) {
                watchdog.dismiss(true);
            }
            throw e;
        }
    }
}
