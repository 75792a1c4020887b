package dev.paceproof.engine.launch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.download.Hub;
import dev.paceproof.engine.download.ModelCache;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.GpuClaim;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.identity.FileHashes;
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
import dev.paceproof.evidence.spec.HubModel;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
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
    private final ModelCache models;
    private final Map<String, String> environment;
    private final Map<Side, ConfinedLaunch.Prepared> confined = new HashMap<>();

    public LocalLauncher(Home home) {
        this(home, Gpus.ofThisHost());
    }

    public LocalLauncher(Home home, Gpus gpus) {
        this(home, gpus, GRACE);
    }

    LocalLauncher(Home home, Gpus gpus, Duration grace) {
        this(home, gpus, grace, System.getenv());
    }

    /** The environment is where Docker, Podman, a registry's login and the hub are looked for. */
    LocalLauncher(Home home, Gpus gpus, Duration grace, Map<String, String> environment) {
        this.home = home;
        this.gpus = gpus;
        this.grace = grace;
        this.environment = environment;
        models = new ModelCache(new Hub(environment));
        runners = new ImageRunners(home, environment, gpus);
        images = new ImageStore(home, environment);
    }

    /** True from before the shutdown hook signals any engine: a failure seen after that is not the engine's. */
    public static boolean shuttingDown() {
        return RunningEngines.shuttingDown();
    }

    @Override
    public void prepare(Side side, Consumer<String> notes) throws InterruptedException {
        HubModel model = side.hosting().hubModel();
        if (model != null) {
            models.fetch(model, home, notes);
        }
        switch (side.source()) {
            case SideSource.Built built -> confinement(side, built);
            case SideSource.Container _ -> runners.of(side, notes);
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
                yield new RemoteEngine(
                        address,
                        side.hosting().metrics().stream().map(URI::create).toList(),
                        HostWatch.of(table, address));
            }
            case SideSource.Command _ -> startUnconfined(side, null, fingerprint, logFile, options);
            case SideSource.Container _ ->
                startUnconfined(side, runners.of(side, _ -> {}), fingerprint, logFile, options);
            case SideSource.Built built -> startConfined(side, confinement(side, built), logFile, options);
            case SideSource.Unbuilt _ -> throw new IllegalStateException(side.name() + " has not been built.");
        };
    }

    /** With no runner, the command runs on this host. */
    private Engine startUnconfined(
            Side side, @Nullable ImageRunner runner, Fingerprint fingerprint, Path logFile, Options options)
            throws IOException, InterruptedException {
        CompileCache cache = CompileCache.open(home, side, fingerprint, options.emptyCache());
        return start(
                side,
                new Way(
                        cache,
                        cache.folder(),
                        runner == null ? null : runner.program(),
                        runner,
                        null,
                        (process, watchdog) -> runner == null
                                ? process.onHost(GpuClaim.of(side, environment, gpus))
                                : process.inImage(runner, watchdog)),
                logFile,
                options,
                new Supervisors());
    }

    private synchronized ConfinedLaunch.Prepared confinement(Side side, SideSource.Built built) {
        try {
            if (!confined.containsKey(side)) {
                confined.put(side, ConfinedLaunch.Prepared.of(side.name(), built, home, images, gpus));
            }
            return requireNonNull(confined.get(side));
        } catch (IOException e) {
            throw new InputException(side.name() + ": its image cannot be had: " + e.getMessage(), e);
        }
    }

    /** The sandbox is Paceproof's own, so a failure to set it up is never the engine's. */
    private Engine startConfined(Side side, ConfinedLaunch.Prepared prepared, Path logFile, Options options)
            throws InterruptedException {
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
                            null,
                            own,
                            (process, _) -> process.confined(own, cache)),
                    logFile,
                    options,
                    supervisors);
        } catch (IOException e) {
            own.close();
            throw new UncheckedIOException(e);
        }
    }

    private interface Description {
        ProcessBuilder of(ProcessDescriptions process, Watchdog watchdog) throws IOException;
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
            @Nullable ImageRunner image,
            @Nullable ConfinedLaunch confined,
            Description description) {}

    private Engine start(Side side, Way way, Path logFile, Options options, Supervisors supervisors)
            throws IOException, InterruptedException {
        Placeholders placeholders = Placeholders.of(
                side,
                way.cachePlace(),
                Optional.ofNullable(side.hosting().hubModel())
                        .map(model -> ProcessDescriptions.placeOf(
                                side, models.folder(model).toString())));
        Hooks hooks = new Hooks(home, side, placeholders);
        Watchdog watchdog = new Watchdog(home, table, way.image() instanceof ImageRunner.Service ? way.runner() : null);
        EngineLog log = null;
        try {
            ProcessBuilder builder =
                    way.description().of(new ProcessDescriptions(side, placeholders, models), watchdog);
            Secrets secrets = Secrets.ofProcess(
                    Stream.concat(
                                    side.commands().stream(),
                                    Stream.of(
                                            side.hosting().before(),
                                            side.hosting().after(),
                                            side.hosting().runtimeOptions()))
                            .flatMap(List::stream)
                            .toList(),
                    builder.environment());
            log = new EngineLog(logFile, secrets, supervisors);
            if (hooks.afterScript().isPresent()) {
                watchdog.leaveAfterScript(hooks.afterScript().orElseThrow());
            }
            // A before command that fails is the side's failed start, so a process that exits as it did takes the
            // engine's place.
            Optional<Hooks.Failure> failed = hooks.before(log);
            failed.ifPresent(failure -> builder.command("/bin/sh", "-c", "exit " + failure.exitStatus()));
            Launch launch = new Launch(side, way, hooks, watchdog, log, secrets, supervisors);
            GpuWatch gpu = new GpuWatch(gpus, GpuClaim.of(side, environment, gpus), GPU_DRAIN_LIMIT);
            return RunningEngines.add(() -> supervise(launch, builder, gpu, options));
        } catch (IOException | InterruptedException | RuntimeException e) {
            if (log != null) {
                Optional<Hooks.Failure> _ = hooks.after(log);
                log.close();
            }
            watchdog.dismiss(true);
            throw e;
        }
    }

    private record Launch(
            Side side,
            Way way,
            Hooks hooks,
            Watchdog watchdog,
            EngineLog log,
            Secrets secrets,
            Supervisors supervisors) {}

    private Engine supervise(Launch launch, ProcessBuilder builder, GpuWatch gpu, Options options) throws IOException {
        Side side = launch.side();
        Way way = launch.way();
        Watchdog watchdog = launch.watchdog();
        Placeholders placeholders = launch.hooks().placeholders();
        ResourceWatch resources =
                options.watched() && !side.runsElsewhere() ? ResourceWatch.ofThisHost(table, gpu) : null;
        CacheContent content = options.watched() ? way.cache().content() : null;
        LocalEngine.Running running = run(builder, launch);
        Monitor monitor = new Monitor(table, running.tree(), gpu, resources, side.runsElsewhere());
        Function<List<String>, List<URI>> urls = written ->
                placeholders.expand(written).stream().map(URI::create).toList();
        Engine engine = new LocalEngine(
                new LocalEngine.Addresses(
                        URI.create("http://" + requireNonNullElse(side.hosting().host(), Ports.LOOPBACK) + ":"
                                + placeholders.port()),
                        urls.apply(side.hosting().ready()),
                        urls.apply(side.hosting().metrics())),
                running,
                monitor,
                new Pauser(table, running.tree(), watchdog.container()),
                new ProcessIdentities(
                        table,
                        new FileHashes(home),
                        placeholders,
                        launch.secrets(),
                        way.runner(),
                        () -> watchdog.container().flatMap(Container::environment)),
                way.cache(),
                content,
                grace);
        try {
            watchdog.container().ifPresent(container -> container.adoptInto(running.tree(), running.root()));
            Optional.ofNullable(way.confined()).ifPresent(cell -> cell.guard(running.tree(), running.log()));
            monitor.start(launch.supervisors(), watchdog::remember);
        } catch (RuntimeException | Error e) {
            engine.stop();
            throw e;
        }
        return engine;
    }

    /**
     * Output goes through {@code cat} because the JVM closes a child's pipe when that child exits. A server whose wrapper
     * script had exited would then die of SIGPIPE at its next line of log.
     */
    private LocalEngine.Running run(ProcessBuilder builder, Launch launch) throws IOException {
        String marker = launch.watchdog().mark(builder.environment());
        builder.command(Sessions.detached(builder.command()))
                .redirectInput(Sessions.NO_INPUT)
                .redirectErrorStream(true);
        ProcessBuilder relay = new ProcessBuilder(Sessions.detached(List.of("cat", "-u")))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        long startedNs = System.nanoTime();
        List<Process> pipeline = ProcessBuilder.startPipeline(List.of(builder, relay));
        Process root = pipeline.getFirst();
        InputStream output = pipeline.getLast().getInputStream();
        launch.supervisors().start("engine-log", () -> launch.log().copy(output));
        Way way = launch.way();
        return new LocalEngine.Running(
                root,
                pipeline.getLast(),
                ProcessTree.of(table, marker, root),
                launch.watchdog(),
                launch.log(),
                launch.supervisors(),
                startedNs,
                () -> launch.hooks().after(launch.log()),
                () -> Optional.ofNullable(way.image())
                        .ifPresent(
                                runner -> runner.reclaim(launch.side().image().orElseThrow(), way.cache())),
                () -> Optional.ofNullable(way.confined()).ifPresent(ConfinedLaunch::close));
    }
}
