package dev.paceproof.engine.launch;

import dev.paceproof.engine.download.ModelCache;
import dev.paceproof.engine.host.GpuClaim;
import dev.paceproof.engine.identity.Sides;
import dev.paceproof.engine.image.GpuAccess;
import dev.paceproof.engine.image.LinkedFiles;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Side;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes the command line and the environment of one launch, for the host, an image or the sandbox. */
record ProcessDescriptions(Side side, Placeholders placeholders, ModelCache models) {
    ProcessBuilder onHost(List<GpuClaim> devices) {
        ProcessBuilder builder = new ProcessBuilder();
        Map<String, String> environment = builder.environment();
        environment.put("PWD", side.directory());
        side.gpus().ifPresent(declared -> {
            environment.putAll(GpuAccess.variables(declared, devices));
            // With no driver to name them, the numbers are passed on as they were written.
            if (devices.stream().anyMatch(device -> device.id().matches("\\d+"))) {
                environment.put("CUDA_VISIBLE_DEVICES", declared);
            }
        });
        applyEnvironment(environment);
        List<String> command = new ArrayList<>(CommandGroup.of(side, placeholders, false));
        if (side.hosting().commands().isEmpty()) {
            command.set(0, Sides.program(side, side.command(), environment).toString());
        }
        return builder.command(command).directory(new File(side.directory()));
    }

    ProcessBuilder inImage(ImageRunner runner, Watchdog watchdog) throws IOException {
        Map<String, String> environment = new HashMap<>();
        applyEnvironment(environment);
        watchdog.mark(environment);
        List<Image.Mount> mounts = new ArrayList<>(weightMounts(side, models));
        mounts.add(new Image.Mount(
                placeholders.cacheDir().toString(), placeholders.cacheDir().toString(), true));
        ProcessBuilder builder = new ProcessBuilder();
        runner.describe(
                builder,
                new ImageRunner.Run(
                        side,
                        CommandGroup.of(side, placeholders, runner instanceof ImageRunner.Service),
                        environment,
                        mounts,
                        placeholders.ports().values(),
                        watchdog.container().map(Container::name).orElse("")));
        return builder.directory(new File(side.directory()));
    }

    ProcessBuilder confined(ConfinedLaunch launch, CompileCache cache) throws IOException {
        Map<String, String> environment = new HashMap<>();
        applyEnvironment(environment);
        return launch.describe(
                cache,
                environment,
                placeholders.expand(side.command()),
                placeholders.port(),
                weightMounts(side, models));
    }

    /** Where the engine finds one of its weights: as on the host, except in the sandbox. */
    static String placeOf(Side side, String weights) {
        return side.origin().isPresent() ? Build.weightPlace(weights) : weights;
    }

    static List<Image.Mount> weightMounts(Side side, ModelCache models) throws IOException {
        List<Image.Mount> mounts = new ArrayList<>(LinkedFiles.withTargets(models.weightsOf(side).stream()
                .map(path -> new Image.Mount(path, placeOf(side, path), false))
                .toList()));
        // A snapshot under `mounts` has the same links. No other folder there is searched, since it can be of any size.
        List<Image.Mount> own = side.image().map(Image::mounts).orElse(List.of());
        LinkedFiles.withTargets(own.stream()
                        .filter(mount -> mount.source().contains("/snapshots"))
                        .toList())
                .stream()
                .filter(mount ->
                        own.stream().noneMatch(given -> Path.of(mount.target()).startsWith(given.target()))
                                && !mounts.contains(mount))
                .forEach(mounts::add);
        return mounts;
    }

    private void applyEnvironment(Map<String, String> environment) {
        CompileCache.pointInto(placeholders.cacheDir(), environment);
        Sides.applyEnvironment(side, environment);
        side.env().forEach((name, value) -> environment.put(name, placeholders.expand(value)));
    }
}
