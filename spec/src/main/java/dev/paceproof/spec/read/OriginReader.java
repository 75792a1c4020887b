package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Source;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Type;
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
    private static final Pattern URL = Pattern.compile("(?:https?|ssh|git|file)://\\S+|\\w[\\w.-]*@[\\w.-]+:\\S+");

    private OriginReader() {}

    /** Nothing where the file has no source. The function gives a side's keys. */
    static Optional<Origin> read(Section root, Function<Key<?>, Optional<Value>> side) {
        Section source = root.section(SourceKeys.SOURCE);
        if (!source.has(SourceKeys.REPO)) {
            side.apply(SideKeys.REF)
                    .or(() -> side.apply(SideKeys.PATCH))
                    .or(() -> root.get(SourceKeys.BUILD.key()))
                    .or(() -> root.get(SourceKeys.SOURCE.key()))
                    .ifPresent(value -> {
                        throw value.error(
                                "needs the engine's repository. Add source: {repo: FOLDER_OR_URL, commit: HASH}.");
                    });
            return Optional.empty();
        }
        side.apply(SideKeys.MOUNTS)
                .or(() -> side.apply(SideKeys.RUNTIME))
                .filter(_ -> side.apply(SideKeys.IMAGE).isEmpty())
                .ifPresent(value -> {
                    throw value.error(
                            "is not for a side that is built from source. List folders that it must read under weights or build.toolchain.");
                });
        return Optional.of(new Origin(
                new Source(
                        source.read(SourceKeys.REPO),
                        side.apply(SideKeys.REF)
                                .map(SideKeys.REF::read)
                                .orElseGet(() -> source.read(SourceKeys.COMMIT))),
                side.apply(SideKeys.PATCH).map(SideKeys.PATCH::read).orElse(null),
                build(root.section(SourceKeys.BUILD)),
                ImageReader.declaredGpus(side).orElse(null),
                ImageReader.shmBytes(side)));
    }

    static String repository(Value value) {
        String place = value.text().strip();
        return URL.matcher(place).matches() ? place : value.path().toString();
    }

    static String revision(Value value) {
        String text = value.text().strip();
        if (!text.matches("[^-+\\s:][^\\s:]{0,254}")) {
            throw value.error("must be a commit's hash, a branch or a tag.");
        }
        return text;
    }

    private static Build build(Section section) {
        Section limits = section.section(SourceKeys.LIMITS);
        SortedMap<String, String> env = new TreeMap<>();
        section.get(SourceKeys.ENV)
                .ifPresent(map -> map.entries().forEach((name, value) -> {
                    if (!name.matches("\\w+")) {
                        throw value.error("is not a valid name for an environment variable.");
                    }
                    env.put(name, value.text());
                }));
        return new Build(
                section.given(SourceKeys.COMMAND).orElse(List.of()),
                env,
                section.orNull(SourceKeys.IMAGE),
                section.given(SourceKeys.TOOLCHAIN).orElse(List.of()),
                section.read(SourceKeys.OUTPUTS),
                new Build.Limits(
                        limits.read(SourceKeys.TIME),
                        limits.read(SourceKeys.MEMORY),
                        limits.read(SourceKeys.PROCESSES),
                        limits.read(SourceKeys.DISK),
                        limits.read(SourceKeys.LOG)));
    }

    /** A line is run by the sandbox's shell, and a list as it stands. */
    static List<String> script(Value value) {
        return value.isList() ? new Type.Words().read(value) : List.of("/bin/sh", "-ec", value.text());
    }

    static String folder(Value value) {
        if (value.path().getParent() == null) {
            throw value.error("cannot be the host's whole root. Name the folders that the build needs.");
        }
        return value.path().toString();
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
