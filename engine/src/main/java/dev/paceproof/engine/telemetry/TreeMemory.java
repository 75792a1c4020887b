package dev.paceproof.engine.telemetry;

import dev.paceproof.engine.process.SystemText;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine's memory, with anonymous and file pages apart. The root holds {@code sys} and {@code proc}. */
record TreeMemory(Path root) {
    /** The figures of a cgroup are there when it was the source. */
    record Reading(
            long totalBytes,
            long anonymousBytes,
            long fileBytes,
            long sharedBytes,
            @Nullable SortedMap<String, Long> cgroup) {}

    /** A cgroup that holds Paceproof too would count far more than the engine. */
    Optional<Reading> read(List<Long> pids) {
        Optional<String> own = cgroup("self");
        return pids.stream()
                .flatMap(pid -> cgroup(pid.toString()).stream())
                .distinct()
                .filter(group ->
                        own.filter(ours -> Path.of(ours).startsWith(group)).isEmpty())
                .flatMap(group -> fromCgroup(root + "/sys/fs/cgroup" + group).stream())
                .max(Comparator.comparingLong(Reading::totalBytes))
                .or(() -> fromProcfs(pids));
    }

    private Optional<String> cgroup(String process) {
        return SystemText.ofFile(root + "/proc/" + process + "/cgroup")
                .lines()
                .filter(line -> line.startsWith("0::/"))
                .map(line -> line.substring("0::".length()))
                .findFirst();
    }

    private static Optional<Reading> fromCgroup(String folder) {
        SortedMap<String, Long> figures = new TreeMap<>();
        Stream.concat(
                        SystemText.ofFile(folder + "/memory.stat").lines(),
                        Stream.of("current", "peak")
                                .map(name -> name + " "
                                        + SystemText.ofFile(folder + "/memory." + name)
                                                .strip()))
                .filter(line -> line.matches("\\w+ \\d{1,18}"))
                .map(line -> line.split(" ", 2))
                .forEach(pair -> figures.put(pair[0], Long.valueOf(pair[1])));
        Long current = figures.get("current");
        Long anonymous = figures.get("anon");
        long shared = figures.getOrDefault("shmem", 0L);
        // A cgroup counts shared memory among its files, and procfs does not.
        return current == null || anonymous == null
                ? Optional.empty()
                : Optional.of(new Reading(
                        current, anonymous, figures.getOrDefault("file", shared) - shared, shared, figures));
    }

    private Optional<Reading> fromProcfs(List<Long> pids) {
        List<String> statuses = pids.stream()
                .map(pid -> SystemText.ofFile(root + "/proc/" + pid + "/status"))
                .filter(status -> status.contains("RssAnon"))
                .toList();
        ToLongFunction<String> sum = field -> statuses.stream()
                .mapToLong(status -> SystemText.bytesField(status, field).orElse(0L))
                .sum();
        return statuses.isEmpty()
                ? Optional.empty()
                : Optional.of(new Reading(
                        sum.applyAsLong("VmRSS"),
                        sum.applyAsLong("RssAnon"),
                        sum.applyAsLong("RssFile"),
                        sum.applyAsLong("RssShmem"),
                        null));
    }
}
