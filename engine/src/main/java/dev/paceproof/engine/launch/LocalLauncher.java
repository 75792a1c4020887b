package dev.paceproof.engine.launch;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.identity.FileHashes;
import dev.paceproof.engine.identity.Sides;
import dev.paceproof.engine.image.ImageStore;
import dev.paceproof.engine.process.Ports;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.engine.process.ProcessTree;
import dev.paceproof.engine.process.Sessions;
import dev.paceproof.engine.process.Supervisors;
import dev.paceproof.engine.telemetry.GpuWatch;
import dev.paceproof.engine.telemetry.HostWatch;
import dev.paceproof.engine.telemetry.Monitor;
import dev.paceproof.engine.telemetry.ResourceWatch;
import dev.paceproof.evidence.identity.CacheContent;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a side's command on this machine or in its image, with no shell between, in a session of its own. */
public final class LocalLauncher implements Launcher {
    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final Duration GPU_DRAIN_LIMIT = Duration.ofSeconds(30);

    private final Home home;
    private final ProcessTable table = ProcessTable.ofThisHost();
    private final Gpus gpus;
    private final Duration grace;
    private final ImageRunners runners;
    private final ImageStore images;
    private final Map<Side, ConfinedLaunch.Prepared> confined = new HashMap<>();

    public LocalLauncher(Home home) {
        this(home, Gpus.ofThisHost(), GRACE);
    }

    LocalLauncher(Home home, Gpus gpus, Duration grace) {
        this(home, gpus, grace, System.getenv());
    }

    /** The environment is where Docker, Podman and a registry's login are looked for. */
    LocalLauncher(Home home, Gpus gpus, Duration grace, Map<String, String> environment) {
        this.home = home;
        this.gpus = gpus;
        this.grace = grace;
        runners = new ImageRunners(home, environment);
        images = new ImageStore(home, environment);
    }

    /** True from before the shutdown hook signals any engine: a failure seen after that is not the engine's. */
    public static boolean shuttingDown() {
        return RunningEngines.shuttingDown();
    }

    @Override
    public void prepare(Side side, Consumer<String> notes) throws InterruptedException {
        switch (side.source()) {
            case SideSource.Built built -> confinement(side, built);
            case SideSource.Container container -> runners.of(side.name(), container.image(), notes);
            case SideSource.Url _, SideSource.Command _, SideSource.Unbuilt _ -> {}
        }
    }

    @Override
    public Engine launch(Side side, Fingerprint fingerprint, Path logFile, Options options)
            throws IOException, InterruptedException {
        if (side.launched() && Thread.interrupted()) {
            throw new InterruptedException();
        }
        return switch (side.source()) {
            case SideSource.Url url -> {
                URI address = URI.create(url.address());
                yield new RemoteEngine(address, HostWatch.of(table, address));
            }
            case SideSource.Command _ -> startUnconfined(side, null, fingerprint, logFile, options);
            case SideSource.Container container ->
                startUnconfined(
                        side, runners.of(side.name(), container.image(), _ -> {}), fingerprint, logFile, options);
            case SideSource.Built built -> {
                ConfinedLaunch.Prepared prepared = confinement(side, built);
                yield RunningEngines.add(() -> startConfined(side, prepared, logFile, options));
            }
            case SideSource.Unbuilt _ -> throw new IllegalStateException(side.name() + " has not been built.");
        };
    }

    /** With no runner, the command runs on this host. */
    private Engine startUnconfined(
            Side side, @Nullable ImageRunner runner, Fingerprint fingerprint, Path logFile, Options options)
            throws IOException, InterruptedException {
        return RunningEngines.add(() -> {
            CompileCache cache = CompileCache.open(home, side, fingerprint, options.emptyCache());
            return start(
                    side,
                    new Way(
                            cache,
                            cache.folder(),
                            runner == null ? null : runner.program(),
                            runner instanceof ImageRunner.Service,
                            null,
                            (placeholders, watchdog) -> (runner == null
                                            ? onHost(side, placeholders)
                                            : inImage(side, runner, placeholders, watchdog))
                                    .directory(new File(side.directory()))),
                    logFile,
                    options,
                    new Supervisors());
        });
    }

    private synchronized ConfinedLaunch.Prepared confinement(Side side, SideSource.Built built) {
        try {
            if (!confined.containsKey(side)) {
                confined.put(side, ConfinedLaunch.Prepared.of(built, home, images));
            }
            return requireNonNull(confined.get(side));
        } catch (IOException e) {
            throw new InputException(side.name() + ": its image cannot be had: " + e.getMessage(), e);
        }
    }

    /** The sandbox is Paceproof's own, so a failure to set it up is never the engine's. */
    private Engine startConfined(Side side, ConfinedLaunch.Prepared prepared, Path logFile, Options options) {
        Supervisors supervisors = new Supervisors();
        ConfinedLaunch own = new ConfinedLaunch(prepared, side, home, supervisors);
        try {
            CompileCache cache = own.cache(home, options.emptyCache());
            return start(
                    side,
                    new Way(
                            cache,
                            Path.of(Build.CACHE),
                            prepared.jail().program().orElse(null),
                            false,
                            own,
                            (placeholders, _) -> {
                                Map<String, String> environment = new HashMap<>();
                                applyEnvironment(side, placeholders, environment);
                                return own.describe(
                                        cache,
                                        environment,
                                        side.command().stream()
                                                .map(placeholders::expand)
                                                .toList(),
                                        placeholders.port());
                            }),
                    logFile,
                    options,
                    supervisors);
        } catch (IOException e) {
            own.close();
            throw new UncheckedIOException(e);
        }
    }

    private interface Description {
        ProcessBuilder of(Placeholders placeholders, Watchdog watchdog) throws IOException;
    }

    /**
     * What differs between the host, an image and a sandbox.
     *
     * @param cachePlace where the engine finds its cache
     * @param runner the program between Paceproof and the engine
     */
    private record Way(
            CompileCache cache,
            Path cachePlace,
            @Nullable Path runner,
            boolean container,
            @Nullable ConfinedLaunch confined,
            Description description) {}

    private Engine start(Side side, Way way, Path logFile, Options options, Supervisors supervisors)
            throws IOException {
        Placeholders placeholders = new Placeholders(Ports.free(), way.cachePlace());
        GpuWatch gpu = new GpuWatch(gpus, GPU_DRAIN_LIMIT);
        ResourceWatch resources = options.watched() ? ResourceWatch.ofThisHost(table) : null;
        CacheContent content = options.watched() ? way.cache().content() : null;
        Watchdog watchdog = new Watchdog(home, table, way.container() ? way.runner() : null);
        Optional<ConfinedLaunch> cell = Optional.ofNullable(way.confined());
        LocalEngine.Running running;
        Secrets secrets;
        try {
            ProcessBuilder builder = way.description().of(placeholders, watchdog);
            secrets = Secrets.ofProcess(side.command(), builder.environment());
            running = run(
                    builder,
                    new EngineLog(logFile, secrets, supervisors),
                    watchdog,
                    supervisors,
                    () -> cell.ifPresent(ConfinedLaunch::close));
        } catch (IOException | RuntimeException e) {
            watchdog.dismiss(true);
            throw e;
        }
        Monitor monitor = new Monitor(table, running.tree(), gpu, resources);
        Engine engine = new LocalEngine(
                URI.create("http://" + Ports.LOOPBACK + ":" + placeholders.port()),
                running,
                monitor,
                new Pauser(table, running.tree(), watchdog.container()),
                new ProcessIdentities(table, new FileHashes(home), placeholders, secrets, way.runner()),
                way.cache(),
                content,
                grace);
        try {
            watchdog.container().ifPresent(container -> container.adoptInto(running.tree(), running.root()));
            cell.ifPresent(launch -> launch.guard(running.tree(), running.log()));
            monitor.start(supervisors, watchdog::remember);
        } catch (RuntimeException | Error e) {
            engine.stop();
            throw e;
        }
        return engine;
    }

    private static ProcessBuilder onHost(Side side, Placeholders placeholders) {
        ProcessBuilder builder = new ProcessBuilder();
        Map<String, String> environment = builder.environment();
        environment.put("PWD", side.directory());
        applyEnvironment(side, placeholders, environment);
        return builder.command(Stream.concat(
                        Stream.of(Sides.program(side, environment).toString()),
                        side.command().stream().skip(1).map(placeholders::expand))
                .toList());
    }

    private static ProcessBuilder inImage(Side side, ImageRunner runner, Placeholders placeholders, Watchdog watchdog)
            throws IOException {
        Map<String, String> environment = new HashMap<>();
        applyEnvironment(side, placeholders, environment);
        watchdog.mark(environment);
        List<Image.Mount> mounts = new ArrayList<>(side.weightMounts());
        mounts.add(new Image.Mount(
                placeholders.cacheDir().toString(), placeholders.cacheDir().toString(), true));
        ProcessBuilder builder = new ProcessBuilder();
        runner.describe(
                builder,
                side,
                side.command().stream().map(placeholders::expand).toList(),
                environment,
                mounts,
                watchdog.container().map(Container::name).orElse(""));
        return builder;
    }

    private static void applyEnvironment(Side side, Placeholders placeholders, Map<String, String> environment) {
        CompileCache.pointInto(placeholders.cacheDir(), environment);
        Sides.applyEnvironment(side, environment);
        side.env().forEach((name, value) -> environment.put(name, placeholders.expand(value)));
    }

    /**
     * Output goes through {@code cat} because the JVM closes a child's pipe when that child exits. A server whose wrapper
     * script had exited would then die of SIGPIPE at its next line of log.
     */
    private LocalEngine.Running run(
            ProcessBuilder builder, EngineLog log, Watchdog watchdog, Supervisors supervisors, Runnable afterEnd)
            throws IOException {
        try {
            String marker = watchdog.mark(builder.environment());
            builder.command(Sessions.detached(builder.command()))
                    .redirectInput(Sessions.NO_INPUT)
                    .redirectErrorStream(true);
            ProcessBuilder relay = new ProcessBuilder(Sessions.detached(List.of("cat", "-u")))
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            long startedNs = System.nanoTime();
            List<Process> pipeline = ProcessBuilder.startPipeline(List.of(builder, relay));
            Process root = pipeline.getFirst();
            InputStream output = pipeline.getLast().getInputStream();
            supervisors.start("engine-log", () -> log.copy(output));
            return new LocalEngine.Running(
                    root,
                    pipeline.getLast(),
                    ProcessTree.of(table, marker, root),
                    watchdog,
                    log,
                    supervisors,
                    startedNs,
                    afterEnd);
        } catch (IOException e) {
            log.copy(InputStream.nullInputStream());
            throw e;
        }
    }
}
