package dev.paceproof.campaign.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.suite.SuiteReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Draws a campaign's tasks for a round's seed.
 *
 * <p>A manifest holds the tasks as they are drawn at seed 0, and the text of the built-in suites. The operator's own
 * suites are in the bundle. Those definitions are drawn twice, at 0 and at the round's seed, and only the difference is
 * laid over the manifest's tasks. So a later release's suites are never read, and its defaults for a task never apply.
 *
 * @param file the campaign's file in its unpacked bundle
 * @param builtIn the text of each built-in suite, by name
 */
record FrozenSuites(Path file, Map<String, String> builtIn) {
    private record Tasks(List<Task> canaries, List<Suite> suites) {}

    /** The first release's manifests hold no suite's text. These copies stand in for it, and must never be edited. */
    static Map<String, String> ofFirstRelease() {
        return Stream.of("canaries", "protocol", "quality").collect(toMap(name -> name, FrozenSuites::resource));
    }

    private static String resource(String name) {
        try (InputStream in =
                requireNonNull(FrozenSuites.class.getResourceAsStream("first-release/" + name + ".yaml"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes and gives a spec's {@code checks}. */
    JsonNode redrawn(JsonNode frozen, long seed) {
        if (seed == 0) {
            return frozen;
        }
        Checks checks = Json.MAPPER.treeToValue(frozen, Checks.class);
        Tasks reference = draw(checks, 0);
        if (!ids(reference).equals(ids(new Tasks(checks.canaries(), checks.suites())))) {
            throw new InputException("The suites of " + file
                    + " do not give the tasks that its manifest has. Fetch the campaign again.");
        }
        return JsonMerge.apply(frozen, JsonMerge.tree(reference), JsonMerge.tree(draw(checks, seed)));
    }

    private static List<String> ids(Tasks tasks) {
        return Stream.concat(
                        tasks.canaries().stream(), tasks.suites().stream().flatMap(suite -> suite.tasks().stream()))
                .map(Task::id)
                .toList();
    }

    /** A suite that the manifest has and the file does not name was a default, and so is a built-in one. */
    private Tasks draw(Checks frozen, long seed) {
        SuiteReader reader = new SuiteReader(seed, frozen.reasoningTokens(), builtIn);
        Function<String, Suite> read = name -> reader.read(Value.ofFlag("checks.suites", name));
        List<Suite> named = named().stream().map(read).distinct().toList();
        List<Task> canaries = named.stream()
                .filter(suite -> suite.kind() == Suite.Kind.CANARIES)
                .flatMap(suite -> suite.tasks().stream())
                .toList();
        return new Tasks(
                canaries.isEmpty() ? read.apply(SuiteReader.CANARIES).tasks() : canaries,
                frozen.suites().stream()
                        .map(wanted -> named.stream()
                                .filter(suite -> suite.name().equals(wanted.name()) && suite.kind() == wanted.kind())
                                .findFirst()
                                .orElseGet(() -> read.apply(wanted.name())))
                        .toList());
    }

    /** Built-in suites by name, and the operator's by absolute path. */
    private List<String> named() {
        return Json.parsed(TextFiles.read(file, Bundle.MAX_FILE_BYTES)).stream()
                .flatMap(document -> document.at("/checks/suites").valueStream())
                .map(JsonNode::asString)
                .filter(name -> !name.equalsIgnoreCase("none"))
                .map(name -> name.contains("/") ? file.resolveSibling(name).toString() : name)
                .toList();
    }
}
