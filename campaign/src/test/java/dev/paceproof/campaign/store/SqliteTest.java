package dev.paceproof.campaign.store;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class SqliteTest extends DatabaseContract {
    @TempDir
    static Path folder;

    @Override
    Database open() {
        return Database.sqlite(folder.resolve("test.db"), () -> NOW);
    }
}
