package dev.paceproof.cli.runs;

import static java.util.stream.Collectors.joining;

import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.Seals;
import dev.paceproof.trial.runs.RunIndex;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** Lists the runs. A finished run's summary is kept beside the index until its seals or its result change, so that a long list opens few files. */
public final class RunSummaries {
    private record Kept(String stamp, RunSummary summary) {}

    private RunSummaries() {}

    /** Newest first. */
    public static List<RunSummary> of(RunIndex index) {
        Path file = index.folder().resolve("summaries-1.json");
        Map<String, Kept> kept = read(file);
        List<Kept> all = index.all().parallelStream()
                .map(folder -> {
                    String stamp = Stream.of(Seals.FILE, RunFolder.RESULT)
                            .map(name -> folder.root().resolve(name).toFile())
                            .map(each -> each.length() + " " + each.lastModified())
                            .collect(joining(" "));
                    return Optional.ofNullable(kept.get(folder.root().toString()))
                            .filter(earlier -> earlier.stamp().equals(stamp))
                            .orElseGet(() -> new Kept(stamp, RunSummary.of(folder, index)));
                })
                .toList();
        List<Kept> finished =
                all.stream().filter(each -> each.summary().finished()).toList();
        if (finished.size() != kept.size()
                || finished.stream()
                        .anyMatch(each -> !Optional.ofNullable(
                                        kept.get(each.summary().runDir()))
                                .map(Kept::stamp)
                                .equals(Optional.of(each.stamp())))) {
            try {
                StateFiles.replace(file, Json.MAPPER.writeValueAsString(finished));
            } catch (IOException _) {
                // The list is right all the same. It will only be read from the runs again.
            }
        }
        return all.stream().map(Kept::summary).toList();
    }

    private static Map<String, Kept> read(Path file) {
        try {
            return Stream.of(Json.MAPPER.readValue(file, Kept[].class))
                    .collect(Collectors.toMap(each -> each.summary().runDir(), each -> each, (first, _) -> first));
        } catch (JacksonException e) {
            return Map.of();
        }
    }
}
