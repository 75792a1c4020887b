package dev.paceproof.cli.demo.kit;

import dev.paceproof.engine.download.SetupProgress;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.engine.identity.FileHashes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A real engine, a real model, and the same model with weights coarse enough to change its answers.
 *
 * @param modelArguments what {@code llama-server} needs to serve either model
 */
public record DemoKit(Path llamaServer, Path model, Path damagedModel, List<String> modelArguments) {
    /** Ollama's converter leaves the pre-tokenizer at its default, which splits text differently. */
    private static final List<String> CONVERTED_ARGUMENTS = List.of("--override-kv", "tokenizer.ggml.pre=str:smollm");

    /**
     * Gets whatever is still missing. It may be killed at any point and called again, and by two processes at once.
     *
     * @param ownGguf the user's model, in place of SmolLM2-135M-Instruct
     * @throws DemoUnavailableException if a program or the model cannot be had
     */
    public static DemoKit prepare(Home home, @Nullable Path ownGguf, SetupProgress progress)
            throws IOException, InterruptedException {
        return prepare(home, ownGguf, progress, System.getenv());
    }

    static DemoKit prepare(Home home, @Nullable Path ownGguf, SetupProgress progress, Map<String, String> environment)
            throws IOException, InterruptedException {
        try (var _ = MachineLock.acquire(
                home.models().resolve("setup.lock"), holder -> progress.step("Waiting for the set-up by " + holder))) {
            Path scratch = home.models().resolve("scratch");
            StateFiles.deleteTree(scratch);
            Steps steps = new Steps(home, Files.createDirectories(scratch), progress);
            Tools tools = new Tools(home, environment, steps);
            try {
                return ownGguf == null
                        ? withSmolLm(home, environment, tools, steps)
                        : withOwn(home, ownGguf.toAbsolutePath(), tools, steps);
            } finally {
                StateFiles.deleteTree(scratch);
            }
        }
    }

    private static DemoKit withSmolLm(Home home, Map<String, String> environment, Tools tools, Steps steps)
            throws IOException, InterruptedException {
        Path server = tools.llama("llama-server");
        Path damaged = home.models().resolve("SmolLM2-135M-Instruct-Q4_0.gguf");
        // Outside the scratch folder, so that a download survives an interruption.
        Path downloads = home.models().resolve("download");
        if (!Files.exists(home.demoModel()) || !Files.exists(damaged)) {
            Path quantizer = tools.llama("llama-quantize");
            Path ollama = tools.ollama();
            new ModelHub(environment, steps.progress()).fetch(ModelHub.SMOL_LM, downloads);
            Path converted = OllamaConversion.convert(ollama, downloads, steps);
            quantize(quantizer, converted, "Q4_0", damaged, steps);
            quantize(quantizer, converted, "Q8_0", home.demoModel(), steps);
        }
        StateFiles.deleteTree(downloads);
        return new DemoKit(server, home.demoModel(), damaged, CONVERTED_ARGUMENTS);
    }

    private static DemoKit withOwn(Home home, Path model, Tools tools, Steps steps)
            throws IOException, InterruptedException {
        String type = GgufHeader.isFourBitsOrFewer(model) ? "Q2_K" : "Q4_0";
        Path server = tools.llama("llama-server");
        Path damaged = home.models().resolve("%.16s-%s.gguf".formatted(new FileHashes(home).of(model), type));
        if (!Files.exists(damaged)) {
            quantize(tools.llama("llama-quantize"), model, type, damaged, steps);
        }
        return new DemoKit(server, model, damaged, List.of());
    }

    private static void quantize(Path quantizer, Path source, String type, Path target, Steps steps)
            throws IOException, InterruptedException {
        if (Files.exists(target)) {
            return;
        }
        Path draft = steps.scratch().resolve(type + ".gguf");
        steps.run(
                "Quantizing the model to " + type,
                List.of(quantizer.toString(), "--allow-requantize", source.toString(), draft.toString(), type),
                Map.of(),
                DemoUnavailableException.WITHOUT_DOWNLOADS);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }
}
