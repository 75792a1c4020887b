package dev.paceproof.engine.launch;

import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.process.ProcessId;
import dev.paceproof.engine.process.SystemText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What another process needs to end an engine whose Paceproof was killed.
 *
 * @param scope see {@link ProcessTable#scope}
 * @param marker the {@code NAME=value} that the engine's processes inherit
 * @param containerProgram Docker or Podman, where the engine is in a container of theirs
 */
record LaunchRecord(
        String scope,
        ProcessId owner,
        String marker,
        List<ProcessId> members,
        @Nullable Path containerProgram) {
    private static final String CONTAINER = "container ";

    /** Its name comes from the marker, so a record can name no container but its own launch's. */
    Optional<Container> container() {
        return Optional.ofNullable(containerProgram)
                .map(program -> new Container(program, "paceproof-" + marker.substring(marker.indexOf('=') + 1)));
    }

    LaunchRecord withMembers(List<ProcessId> now) {
        return new LaunchRecord(scope, owner, marker, now, containerProgram);
    }

    /** Lines of text, not JSON: the watchdog's JVM would take longer to load a JSON library than to do its job. */
    void write(Path file) throws IOException {
        StringJoiner lines = new StringJoiner("\n", "", "\n").add(scope).add(marker);
        Stream.concat(Stream.of(owner), members.stream()).forEach(id -> lines.add(id.pid() + " " + id.start()));
        if (containerProgram != null) {
            lines.add(CONTAINER + containerProgram);
        }
        StateFiles.replace(file, lines.toString());
    }

    /** Empty if the file is gone or is no record. */
    static Optional<LaunchRecord> read(Path file) {
        List<String> lines =
                new ArrayList<>(SystemText.ofFile(file.toString()).lines().toList());
        Path program = !lines.isEmpty() && lines.getLast().startsWith(CONTAINER + "/")
                ? Path.of(lines.removeLast().substring(CONTAINER.length()))
                : null;
        if (lines.size() < 3
                || !lines.get(1).matches(Watchdog.MARKER_NAME + "=\\w+")
                || !lines.stream().skip(2).allMatch(line -> line.matches("\\d{1,18} \\d{1,18}"))) {
            return Optional.empty();
        }
        List<ProcessId> ids = lines.stream()
                .skip(2)
                .map(line -> line.split(" ", 2))
                .map(id -> new ProcessId(Long.parseLong(id[0]), Long.parseLong(id[1])))
                .toList();
        return Optional.of(
                new LaunchRecord(lines.get(0), ids.getFirst(), lines.get(1), ids.subList(1, ids.size()), program));
    }
}
