package dev.paceproof.cli.demo.kit;

import dev.paceproof.engine.launch.Engine;
import dev.paceproof.engine.process.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Turns a Hugging Face model folder into an F16 GGUF file. llama.cpp's own converter needs Python and PyTorch; Ollama
 * has one built in. It gets a port, a home and a store of its own, so an Ollama that the user runs is never touched.
 */
final class OllamaConversion {
    private static final Duration START_LIMIT = Duration.ofMinutes(2);
    private static final String NAME = "converted";

    private OllamaConversion() {}

    /** The result lies in the scratch folder. */
    static Path convert(Path ollama, Path modelFolder, Steps steps) throws IOException, InterruptedException {
        Path store = steps.scratch().resolve("ollama-models");
        Map<String, String> environment = new HashMap<>(Map.of(
                "HOME",
                Files.createDirectories(steps.scratch().resolve("ollama-home")).toString(),
                "OLLAMA_MODELS",
                store.toString(),
                "OLLAMA_HOST",
                "127.0.0.1:{port}",
                "OLLAMA_NO_CLOUD",
                "1"));
        // A relative path needs no quoting, whatever the state folder is called.
        Path modelfile = Files.writeString(
                steps.scratch().resolve("Modelfile"), "FROM " + steps.scratch().relativize(modelFolder) + "\n");
        try (Engine server = steps.start(List.of(ollama.toString(), "serve"), environment)) {
            awaitListening(server);
            environment.put("OLLAMA_HOST", server.url().getAuthority());
            steps.run(
                    "Converting the model to GGUF",
                    List.of(ollama.toString(), "create", NAME, "-f", modelfile.toString()),
                    environment,
                    DemoUnavailableException.WITH_OWN_MODEL);
        }
        // The store was empty, and beside the model it now holds only a few lines of settings.
        try (Stream<Path> blobs = Files.list(store.resolve("blobs"))) {
            return blobs.filter(GgufHeader::isGguf)
                    .findFirst()
                    .orElseThrow(() -> new DemoUnavailableException(
                            ollama + " wrote no GGUF file.", DemoUnavailableException.WITH_OWN_MODEL));
        }
    }

    private static void awaitListening(Engine server) throws InterruptedException {
        long start = System.nanoTime();
        while (!Ports.isListening(server.url())) {
            if (server.exitStatus().isPresent() || System.nanoTime() - start > START_LIMIT.toNanos()) {
                throw new DemoUnavailableException(
                        "Ollama, which converts the model, did not start:\n" + server.logTail(),
                        DemoUnavailableException.WITH_OWN_MODEL);
            }
            Steps.pause();
        }
    }
}
