package dev.paceproof.engine.launch;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.host.Hosts;
import dev.paceproof.engine.image.GpuAccess;
import dev.paceproof.engine.image.ImageStore;
import dev.paceproof.engine.image.UnpackedImage;
import dev.paceproof.engine.process.ProcessTree;
import dev.paceproof.engine.process.Supervisors;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.engine.sandbox.LimitWatch;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.engine.sandbox.SocketRelay;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One launch of a side that was built from source: its cell, its relay and its limits. */
final class ConfinedLaunch implements AutoCloseable {
    private static final long LOOK_MS = 1000;

    /** What such a side needs once. The tree is the image's own layer. */
    record Prepared(
            SideSource.Built built, Jail jail, @Nullable UnpackedImage base, Path tree, GpuAccess gpus) {
        static Prepared of(String side, SideSource.Built built, Home home, ImageStore images, Gpus gpus)
                throws IOException {
            Origin origin = built.origin();
            return new Prepared(
                    built,
                    built.confinement().sandboxed() ? Jail.require(home, false) : Jail.none(home),
                    images.base(origin.build(), _ -> {}),
                    images.tree(built.image().reference(), _ -> {}),
                    GpuAccess.ofThisHost(side, origin.gpus(), gpus));
        }
    }

    private final Prepared prepared;
    private final Side side;
    private final Origin origin;
    private final Scratch scratch;
    private final Supervisors supervisors;
    private final CountDownLatch closed = new CountDownLatch(1);
    private @Nullable Path socketFolder;
    private @Nullable SocketRelay relay;

    ConfinedLaunch(Prepared prepared, Side side, Home home, Supervisors supervisors) {
        this.supervisors = supervisors;
        this.prepared = prepared;
        this.side = side;
        origin = prepared.built().origin();
        try {
            scratch = Scratch.create(home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The baseline's own cache for the baseline, and for any other side a copy that ends with the launch. */
    CompileCache cache(Home home, boolean empty) throws IOException {
        Origin.Confinement how = prepared.built().confinement();
        CompileCache shared = CompileCache.open(
                home, side.named(Side.BASELINE), new Fingerprint(how.cacheKey(), new TreeMap<>()), false);
        if (how.ownsCache() && !empty) {
            return shared;
        }
        Path copy = scratch.folder("cache");
        if (!empty) {
            StateFiles.copyTree(shared.folder(), copy);
        }
        return new CompileCache(copy, empty || shared.wasEmpty(), false);
    }

    ProcessBuilder describe(
            CompileCache cache, Map<String, String> env, List<String> command, int port, List<Image.Mount> weights)
            throws IOException {
        List<Image.Mount> mounts = new ArrayList<>(List.of(
                new Image.Mount(prepared.tree().toString(), Build.TREE, false),
                new Image.Mount(cache.folder().toString(), Build.CACHE, true),
                scratch.mount("tmp", "/tmp", true)));
        mounts.addAll(weights);
        List<String> companion = List.of();
        if (prepared.jail().sandboxed()) {
            // Not in the state folder, whose path may be too long for a socket's.
            socketFolder = Files.createTempDirectory(Path.of("/tmp"), "paceproof-relay");
            relay = SocketRelay.toSocket(port, socketFolder.resolve("socket"), supervisors);
            companion = SocketRelay.companion(port, socketFolder.resolve("socket"));
        }
        return prepared.jail()
                .describe(
                        new Jail.Cell(
                                prepared.base(),
                                origin.build(),
                                mounts,
                                Build.TREE,
                                prepared.gpus(),
                                origin.shmBytes()),
                        env,
                        command,
                        companion);
    }

    /** An engine may use most of the host's memory; a ceiling is how a campaign asks for less. */
    void guard(ProcessTree tree, EngineLog log) {
        tree.measureOnly(prepared.jail()::holds);
        LimitWatch watch =
                new LimitWatch(Hosts.memoryBytes() / 10 * 9, origin.build().limits(), List.of(scratch.root()));
        supervisors.start("engine-limits", () -> {
            try {
                while (!closed.await(LOOK_MS, TimeUnit.MILLISECONDS)) {
                    watch.breach(tree.lastSeen()).ifPresent(limit -> {
                        log.accept("\n[paceproof: the engine passed " + limit + "]\n");
                        tree.end(Duration.ZERO);
                    });
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    @Override
    public void close() {
        closed.countDown();
        scratch.close();
        try (SocketRelay _ = relay) {
            if (socketFolder != null) {
                StateFiles.deleteTree(socketFolder);
            }
        } catch (IOException _) {
            // All that can be left is an empty socket.
        }
    }
}
