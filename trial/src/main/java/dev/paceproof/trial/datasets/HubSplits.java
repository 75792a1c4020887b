package dev.paceproof.trial.datasets;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.DatasetFiles;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.spec.read.DatasetSources;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Chooses the files of one subset and split of a hub's dataset, by its card where that lists them, and else by their names. */
record HubSplits(DatasetSources.HubName name, JsonNode card) {
    List<String> choose(List<String> repository) {
        List<String> files = repository.stream().filter(DatasetFiles::holdsRows).toList();
        JsonNode configs = card.path("configs");
        List<String> chosen = configs.path(0).isObject() ? byCard(config(configs), files) : byName(files);
        if (chosen.isEmpty()) {
            throw refusal(
                    files.isEmpty()
                            ? "holds no Parquet, JSON, CSV or text file. If the hub has converted it, add --dataset-revision refs/convert/parquet."
                            : "has no file of that subset and split. It holds "
                                    + Format.shortened(String.join(", ", files), 300) + ".");
        }
        return chosen;
    }

    private JsonNode config(JsonNode configs) {
        return configs.valueStream()
                .filter(config -> name.subset() != null
                        ? config.path("config_name").asString("").equals(name.subset())
                        : configs.size() == 1
                                || config.path("default").asBoolean(false)
                                || config.path("config_name").asString("").equals("default"))
                .findFirst()
                .orElseThrow(() -> refusal(
                        "has the subsets " + listed(configs, "config_name") + ". Choose one with --dataset-subset."));
    }

    private List<String> byCard(JsonNode config, List<String> files) {
        JsonNode listed = config.path("data_files");
        String folder = config.has("data_dir") ? config.path("data_dir").asString("") + "/" : "";
        if (!listed.path(0).isObject()) {
            return bySplit(
                    listed.isMissingNode()
                            ? files.stream()
                                    .filter(file -> file.startsWith(folder))
                                    .toList()
                            : matching(folder, listed, files));
        }
        JsonNode split = listed.valueStream()
                .filter(each -> name.split() == null
                        ? listed.size() == 1
                        : each.path("split").asString("").equals(name.split()))
                .findFirst()
                .orElseThrow(() ->
                        refusal("has the splits " + listed(listed, "split") + ". Choose one with --dataset-split."));
        return matching(folder, split.path("path"), files);
    }

    private static List<String> matching(String folder, JsonNode globs, List<String> files) {
        List<PathMatcher> matchers = (globs.isArray() ? globs.valueStream() : Stream.of(globs))
                .map(glob -> FileSystems.getDefault()
                        .getPathMatcher("glob:" + folder
                                + glob.asString("")
                                        .replaceAll("[{}\\\\]", "\\\\$0")
                                        .replace("**/", "**")))
                .toList();
        return files.stream()
                .filter(file -> matchers.stream().anyMatch(matcher -> matcher.matches(Path.of(file))))
                .toList();
    }

    private List<String> byName(List<String> files) {
        String subset = name.subset();
        return bySplit(files.stream()
                .filter(file -> subset == null || DatasetFiles.names(file, subset))
                .toList());
    }

    /** The hub takes files that are named for no split as {@code train}. */
    private List<String> bySplit(List<String> files) {
        List<String> splits = DatasetFiles.splits(files);
        String split = name.split();
        if (split == null && splits.size() > 1) {
            throw refusal("has the splits " + String.join(", ", splits) + ". Choose one with --dataset-split.");
        }
        return split == null || (splits.isEmpty() && split.equals("train"))
                ? files
                : files.stream().filter(file -> DatasetFiles.names(file, split)).toList();
    }

    private static String listed(JsonNode objects, String key) {
        return Format.shortened(
                objects.valueStream().map(each -> each.path(key).asString("")).collect(joining(", ")), 300);
    }

    private InputException refusal(String problem) {
        return new InputException("The dataset " + name.repository() + " " + problem);
    }
}
