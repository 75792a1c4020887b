package dev.paceproof.campaign.work;

import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.store.Database;
import dev.paceproof.campaign.store.FolderBlobStore;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.image.BuiltImages;
import dev.paceproof.evidence.input.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * A copy of a server's state, laid out as a state folder, so that a server can be started on it.
 *
 * @param database false for a server on PostgreSQL, whose rows are not here to copy
 */
public record Backup(String folder, boolean database, int blobs, boolean images) {
    /** Safe while the server runs: the rows are one snapshot, and blobs and images never change, so all that it names is copied after it. */
    public static Backup write(Home home, Path target) throws IOException {
        Path from = Installation.folder(home);
        if (!Files.exists(from.resolve(Installation.KEY_FILE))) {
            throw new InputException(
                    "There is no server's state in " + home.root() + ". Set PACEPROOF_HOME to its state folder.");
        }
        if (Files.exists(target)) {
            throw new InputException(target + " exists, and a backup never overwrites. Name a new folder.");
        }
        Path draft = Files.createTempDirectory(
                Files.createDirectories(target.toAbsolutePath().getParent()), ".backup");
        try {
            Home copy = new Home(draft);
            Path to = Files.createDirectories(Installation.folder(copy));
            boolean database =
                    Files.exists(Installation.sqliteFile(home)) && !Files.exists(Installation.movedMark(home));
            if (database) {
                Database.snapshot(Installation.sqliteFile(home), Installation.sqliteFile(copy));
            }
            FolderBlobStore own = Installation.ownBlobs(home);
            List<String> hashes = own.hashes();
            for (String hash : hashes) {
                if (!Installation.ownBlobs(copy).put(own.folder().resolve(hash)).equals(hash)) {
                    throw BlobStore.damaged(hash);
                }
            }
            Files.copy(
                    from.resolve(Installation.KEY_FILE),
                    to.resolve(Installation.KEY_FILE),
                    StandardCopyOption.COPY_ATTRIBUTES);
            Files.copy(Installation.tokenFile(home), Installation.tokenFile(copy), StandardCopyOption.COPY_ATTRIBUTES);
            boolean images = new BuiltImages(home).copyTo(copy);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            return new Backup(target.toAbsolutePath().toString(), database, hashes.size(), images);
        } finally {
            StateFiles.deleteTree(draft);
        }
    }
}
