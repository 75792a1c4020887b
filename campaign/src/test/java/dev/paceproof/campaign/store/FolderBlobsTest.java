package dev.paceproof.campaign.store;

import dev.paceproof.testing.services.BlobStoreContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class FolderBlobsTest extends BlobStoreContract {
    @TempDir
    static Path folder;

    @Override
    protected String put(byte[] bytes) throws IOException {
        return new FolderBlobStore(folder).put(bytes);
    }

    @Override
    protected byte[] get(String hash) throws IOException {
        return new FolderBlobStore(folder).get(hash);
    }

    @Override
    protected void overwrite(String hash, byte[] bytes) throws IOException {
        Files.write(folder.resolve(hash), bytes);
    }
}
