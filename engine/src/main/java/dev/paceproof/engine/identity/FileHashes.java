package dev.paceproof.engine.identity;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.TreeMap;

/**
 * Hashes files, and remembers the large ones in the state folder. A remembered hash stands while the file's path,
 * size, inode, modification time and change time all do; no program can set the last one back.
 */
public final class FileHashes {
    private static final long REMEMBERED_FROM_BYTES = 256 << 10;
    /** Some file systems keep times so coarsely that a second write within this span would leave them the same. */
    private static final Duration SETTLED_AFTER = Duration.ofSeconds(2);

    private final Path folder;
    private final InstantSource clock;

    public FileHashes(Home home) {
        this(home, InstantSource.system());
    }

    FileHashes(Home home, InstantSource clock) {
        this.folder = home.hashes();
        this.clock = clock;
    }

    public String of(Path file) throws IOException {
        if (Files.size(file) < REMEMBERED_FROM_BYTES) {
            return Sha256.of(file);
        }
        Map<String, Object> state = state(file);
        Path entry = folder.resolve(Sha256.of(file.toRealPath().toString()));
        String remembered = SystemText.ofFile(entry.toString());
        String prefix = state + " ";
        if (remembered.startsWith(prefix) && remembered.length() == prefix.length() + 64) {
            return remembered.substring(prefix.length());
        }
        boolean settled = state.get("ctime") instanceof FileTime changed
                && changed.toInstant().plus(SETTLED_AFTER).isBefore(clock.instant());
        String hash = Sha256.of(file);
        if (settled && state.equals(state(file))) {
            try {
                StateFiles.replace(entry, prefix + hash);
            } catch (IOException _) {
                // The hash is right all the same; it will only be computed again.
            }
        }
        return hash;
    }

    private static Map<String, Object> state(Path file) throws IOException {
        return new TreeMap<>(Files.readAttributes(file, "unix:size,ino,lastModifiedTime,ctime"));
    }
}
