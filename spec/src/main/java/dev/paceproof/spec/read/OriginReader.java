package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Source;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code source} and {@code build}, and a side's {@code ref} and {@code patch}. */
final class OriginReader {
    static final List<String> SOURCE_KEYS = List.of("repo", "commit");
    static final List<String> BUILD_KEYS = List.of("command", "env", "image", "toolchain", "outputs", "limits");
    static final List<String> LIMIT_KEYS = List.of("time", "memory", "processes", "disk", "log");
    private static final Pattern URL = Pattern.compile("(?:https?|ssh|git|file)://\\S+|\\w[\\w.-]*@[\\w.-]+:\\S+");
    private static final int MOST_LOG_BYTES = 64 << 20;

    private OriginReader() {}

    /** Nothing where the file has no source. The function gives a side's keys. */
    static Optional<Origin> read(Section root, Function<String, Optional<Value>> side) {
        Section source = root.section("source", SOURCE_KEYS);
        Optional<Value> repo = source.get("repo");
        if (repo.isEmpty()) {
            side.apply("ref")
                    .or(() -> side.apply("patch"))
                    .or(() -> root.get("build"))
                    .or(() -> root.get("source"))
                    .ifPresent(value -> {
                        throw value.error(
                                "needs the engine's repository. Add source: {repo: FOLDER_OR_URL, commit: HASH}.");
                    });
            return Optional.empty();
        }
        side.apply("mounts")
                .or(() -> side.apply("runtime"))
                .filter(_ -> side.apply("image").isEmpty())
                .ifPresent(value -> {
                    throw value.error(
                            "is not for a side that is built from source. List folders that it must read under weights or build.toolchain.");
                });
        String place = repo.get().text().strip();
        return Optional.of(new Origin(
                new Source(
                        URL.matcher(place).matches() ? place : repo.get().path().toString(),
                        side.apply("ref")
                                .or(() -> source.get("commit"))
                                .map(OriginReader::revision)
                                .orElse("HEAD")),
                side.apply("patch").map(value -> value.path().toString()).orElse(null),
                build(root.section("build", BUILD_KEYS)),
                side.apply("gpus").flatMap(ImageReader::gpus).orElse(null),
                side.apply("shm_size").map(Value::bytes).orElse(Image.USUAL_SHM_BYTES)));
    }

    private static String revision(Value value) {
        String text = value.text().strip();
        if (!text.matches("[^-+\\s:][^\\s:]{0,254}")) {
            throw value.error("must be a commit's hash, a branch or a tag.");
        }
        return text;
    }

    private static Build build(Section section) {
        Section limits = section.section("limits", LIMIT_KEYS);
        SortedMap<String, String> env = new TreeMap<>();
        section.get("env")
                .ifPresent(map -> map.entries().forEach((name, value) -> {
                    if (!name.matches("\\w+")) {
                        throw value.error("is not a valid name for an environment variable.");
                    }
                    env.put(name, value.text());
                }));
        return new Build(
                script(section.get("command")),
                env,
                section.get("image").map(ImageReader::reference).orElse(null),
                section.get("toolchain").map(Value::items).orElse(List.of()).stream()
                        .map(OriginReader::folder)
                        .toList(),
                section.get("outputs").map(Globs::read).orElse(List.of("**")),
                new Build.Limits(
                        limits.get("time").map(Value::spanMs).orElse(7_200_000L),
                        limits.get("memory").map(Value::bytes).orElse(32L << 30),
                        limits.integer("processes", 8, 100_000, 1024),
                        limits.get("disk").map(Value::bytes).orElse(32L << 30),
                        limits.get("log").map(OriginReader::logBytes).orElse(4 << 20)));
    }

    /** A line is run by the sandbox's shell, and a list as it stands. */
    static List<String> script(Optional<Value> given) {
        return given.map(value -> value.isList() ? SideReader.words(value) : List.of("/bin/sh", "-ec", value.text()))
                .orElse(List.of());
    }

    private static String folder(Value value) {
        if (value.path().getParent() == null) {
            throw value.error("cannot be the host's whole root. Name the folders that the build needs.");
        }
        return value.path().toString();
    }

    private static int logBytes(Value value) {
        if (value.bytes() > MOST_LOG_BYTES) {
            throw value.error("must be at most 64MiB.");
        }
        return (int) value.bytes();
    }

    /** A built side finds its weights at a place that is the same on every host, so a word that names one is rewritten. */
    static String relocated(String word, List<String> weights, Path folder) {
        for (String weight : weights) {
            String relative = folder.relativize(Path.of(weight)).toString();
            word = word.replaceAll(
                    "(?<![^\\s='\"])(?:" + Pattern.quote(weight)
                            + (relative.isEmpty() ? "" : "|(?:\\./)?" + Pattern.quote(relative)) + ")(?![^\\s/'\"])",
                    Matcher.quoteReplacement(Build.weightPlace(weight)));
        }
        return word;
    }
}
