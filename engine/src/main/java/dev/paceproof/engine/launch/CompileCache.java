package dev.paceproof.engine.launch;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.identity.CacheContent;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.spec.Side;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A side's own folder for compiled kernels, kept between runs. */
record CompileCache(Path folder, boolean wasEmpty, boolean throwaway) {
    private static final String USED = ".used";
    /** Of the compilers that engines share. */
    private static final Map<String, String> COMPILER_FOLDERS = Map.of(
            "TRITON_CACHE_DIR",
            "triton",
            "TORCHINDUCTOR_CACHE_DIR",
            "torchinductor",
            "TORCH_EXTENSIONS_DIR",
            "torch-extensions",
            "FLASHINFER_WORKSPACE_BASE",
            "flashinfer",
            "DG_JIT_CACHE_DIR",
            "deep-gemm",
            "CUDA_CACHE_PATH",
            "cuda");

    /** A throwaway cache is empty, and leaves the kept one as it is. */
    static CompileCache open(Home home, Side side, Fingerprint fingerprint, boolean throwaway) throws IOException {
        // The name's hash keeps apart names that differ only in case, or in characters that a path should not hold.
        String name = side.name().replaceAll("[^\\w-]", "_");
        Path folder = home.compileCaches()
                .resolve("%.16s-%.40s-%08x"
                                .formatted(fingerprint.key(), name, side.name().hashCode())
                        + (throwaway ? "-empty" : ""));
        if (throwaway) {
            discard(folder);
        }
        try (Stream<Path> entries = Files.list(Files.createDirectories(folder))) {
            return new CompileCache(folder, entries.findAny().isEmpty(), throwaway);
        }
    }

    /** Inherited values are replaced, since they would give both sides the same cache. */
    static void pointInto(Path folder, Map<String, String> environment) {
        // Which engine a command starts is not known until it answers, so every engine's variables are set.
        Map<String, String> subfolders = new HashMap<>(COMPILER_FOLDERS);
        Dialects.ALL.forEach(dialect -> subfolders.putAll(dialect.compileCacheFolders()));
        subfolders.forEach((name, subfolder) ->
                environment.put(name, folder.resolve(subfolder).toString()));
    }

    CacheContent content() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            var sizes = paths.filter(path -> Files.isRegularFile(path) && !path.equals(folder.resolve(USED)))
                    .mapToLong(path -> path.toFile().length())
                    .summaryStatistics();
            return new CacheContent(sizes.getCount(), sizes.getSum());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** After a launch that ran to its stop, a kept cache is marked: an engine that compiles nothing would otherwise seem to start cold for ever. */
    void release(boolean ranToItsStop) {
        try {
            if (throwaway) {
                StateFiles.deleteTree(folder);
            } else if (ranToItsStop) {
                Files.write(folder.resolve(USED), new byte[0]);
            }
        } catch (IOException | UncheckedIOException _) {
            // The next launch then counts as cold, which is the safe side.
        }
    }

    /** What a container's root has left cannot always be deleted, but the folder itself is ours to rename. */
    private static void discard(Path folder) throws IOException {
        try {
            StateFiles.deleteTree(folder);
        } catch (IOException | UncheckedIOException e) {
            Files.move(folder, folder.resolveSibling(folder.getFileName() + "-stale-" + UUID.randomUUID()));
        }
    }

    boolean hasOthersFiles() {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : (Iterable<Path>) paths::iterator) {
                if (!Files.getOwner(path, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(folder))) {
                    return true;
                }
            }
            return false;
        } catch (IOException | UncheckedIOException e) {
            return true;
        }
    }
}
