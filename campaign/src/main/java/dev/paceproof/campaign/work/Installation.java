package dev.paceproof.campaign.work;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.store.Database;
import dev.paceproof.campaign.store.FolderBlobStore;
import dev.paceproof.campaign.store.Postgres;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.judge.rules.RuleSets;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A server's state, made at its first start: a database, blobs, a signing key and the operator's token. */
public record Installation(Storage storage, SigningKey key, String token, FileChannel lock) implements AutoCloseable {
    static final String KEY_FILE = "signing-key.json";

    public static Path folder(Home home) {
        return home.root().resolve("server");
    }

    public static Path tokenFile(Home home) {
        return folder(home).resolve("token");
    }

    /** What is kept away from the folder. Each may be null, and is then in it. */
    public record Stores(
            @Nullable Postgres database, @Nullable BlobStore blobs) {}

    /** Is there once the database has been copied away, so that the old one is not served by mistake. */
    static Path movedMark(Home home) {
        return folder(home).resolve("moved");
    }

    static Path sqliteFile(Home home) {
        return folder(home).resolve("paceproof.db");
    }

    static FolderBlobStore ownBlobs(Home home) {
        return new FolderBlobStore(folder(home).resolve("blobs"));
    }

    public static Installation open(Home home, InstantSource clock) throws IOException {
        return open(home, clock, new Stores(null, null));
    }

    public static Installation open(Home home, InstantSource clock, Stores stores) throws IOException {
        if ((stores.database() == null || stores.blobs() == null) && Files.exists(movedMark(home))) {
            throw new InputException(
                    "This installation was moved to PostgreSQL and S3, so it needs --database and --s3. To go back to it as it was before the move, delete "
                            + movedMark(home) + ".");
        }
        Path folder = Files.setPosixFilePermissions(
                Files.createDirectories(folder(home)), PosixFilePermissions.fromString("rwx------"));
        FileChannel lock =
                FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (lock.tryLock() == null) {
                throw new InputException("Another server is running on " + home.root()
                        + ". Stop it, or set PACEPROOF_HOME to another folder.");
            }
            Path keyFile = folder.resolve(KEY_FILE);
            if (!Files.exists(keyFile)) {
                StateFiles.writeSecret(keyFile, SigningKey.generate().fileText());
            }
            if (!Files.exists(tokenFile(home))) {
                StateFiles.writeSecret(tokenFile(home), Database.newId() + Database.newId() + Database.newId() + "\n");
            }
            String token = TextFiles.read(tokenFile(home), 4096).strip();
            if (token.length() < 16) {
                throw new InputException(
                        tokenFile(home) + " holds too short a token. Delete it, and a new one is made.");
            }
            SigningKey key = SigningKey.read(keyFile);
            Database database = stores.database() == null
                    ? Database.sqlite(sqliteFile(home), clock)
                    : Database.postgres(stores.database(), clock);
            Storage storage = new Storage(database, requireNonNullElse(stores.blobs(), ownBlobs(home)), folder, home);
            try {
                storage.requireJudges(RuleSets.RELEASED);
            } catch (RuntimeException e) {
                database.close();
                throw e;
            }
            return new Installation(storage, key, token, lock);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /** The default would show the token. */
    @Override
    public String toString() {
        return "Installation in " + storage.folder();
    }

    @Override
    public void close() throws IOException {
        storage.database().close();
        lock.close();
    }

    /** The digests of the images that campaigns with work still to come may run. The database is only read, and never migrated. */
    public static Set<String> imagesInUse(Home home) throws IOException {
        Set<String> digests = new HashSet<>();
        if (Files.exists(sqliteFile(home))) {
            for (String name : Database.imagesAndManifestsInUse(sqliteFile(home))) {
                digests.add(Image.digestOf(
                        name.contains("@")
                                ? name
                                : Json.MAPPER
                                        .readTree(ownBlobs(home).get(name))
                                        .path("baseline_image")
                                        .asString()));
            }
        }
        return digests;
    }
}
