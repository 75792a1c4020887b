package dev.paceproof.engine.launch;

import dev.paceproof.core.identity.Fingerprint;
import dev.paceproof.core.spec.Side;
import dev.paceproof.engine.home.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A side's own folder for compiled kernels, kept between runs. */
record CompileCache(Path folder, boolean wasEmpty) {
    private static final Map<String, String> SUBFOLDERS = Map.of(
            "VLLM_CACHE_ROOT", "vllm",
            "TRITON_CACHE_DIR", "triton",
            "TORCHINDUCTOR_CACHE_DIR", "torchinductor",
            "SGLANG_CACHE_DIR", "sglang",
            "SGLANG_JIT_CACHE_DIR", "sglang-jit");

    static CompileCache open(Home home, Side side, Fingerprint fingerprint) throws IOException {
        // The name's hash keeps apart names that differ only in case, or in characters that a path should not hold.
        String name = side.name().replaceAll("[^\\w-]", "_");
        Path folder = home.compileCaches()
                .resolve("%.16s-%.40s-%08x"
                        .formatted(fingerprint.key(), name, side.name().hashCode()));
        try (Stream<Path> entries = Files.list(Files.createDirectories(folder))) {
            return new CompileCache(folder, entries.findAny().isEmpty());
        }
    }

    /** Inherited values are replaced, since they would give both sides the same cache. */
    void pointInto(Map<String, String> environment) {
        SUBFOLDERS.forEach((name, subfolder) ->
                environment.put(name, folder.resolve(subfolder).toString()));
    }

    /** An engine that compiles nothing would otherwise seem to start cold for ever. */
    void markUsed() {
        try {
            Files.write(folder.resolve(".used"), new byte[0]);
        } catch (IOException _) {
            // The next launch then counts as cold, which is the safe side.
        }
    }
}
