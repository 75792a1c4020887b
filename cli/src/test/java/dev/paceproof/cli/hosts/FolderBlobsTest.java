package dev.paceproof.cli.hosts;

import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.store.FolderBlobStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class FolderBlobsTest extends BlobStoreContract {
    @TempDir
    static Path folder;

    @Override
    BlobStore store() {
        return new FolderBlobStore(folder);
    }

    @Override
    void overwrite(String hash, byte[] bytes) throws IOException {
        Files.write(folder.resolve(hash), bytes);
    }
}
