package dev.paceproof.engine.image;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** An image's files on this host, and how it says that it should be run. */
public record UnpackedImage(
        Path root,
        List<String> entrypoint,
        List<String> defaultArguments,
        Map<String, String> env,
        String workingDirectory) {
    static UnpackedImage of(Path root, JsonNode configuration) {
        JsonNode run = configuration.path("config");
        Map<String, String> env = new LinkedHashMap<>(
                Map.of("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "HOME", "/tmp"));
        words(run.path("Env")).stream()
                .map(variable -> variable.split("=", 2))
                .filter(pair -> pair.length == 2 && !pair[0].isEmpty())
                .forEach(pair -> env.put(pair[0], pair[1]));
        String directory = run.path("WorkingDir").asString("");
        return new UnpackedImage(
                root,
                words(run.path("Entrypoint")),
                words(run.path("Cmd")),
                env,
                directory.startsWith("/") ? directory : "/" + directory);
    }

    private static List<String> words(JsonNode list) {
        return list.valueStream().map(word -> word.asString("")).toList();
    }

    /** As in {@code docker run}, arguments replace the image's default ones. */
    public List<String> withEntrypoint(List<String> arguments) {
        return Stream.concat(entrypoint.stream(), (arguments.isEmpty() ? defaultArguments : arguments).stream())
                .toList();
    }
}
