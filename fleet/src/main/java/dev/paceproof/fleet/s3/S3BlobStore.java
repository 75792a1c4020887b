package dev.paceproof.fleet.s3;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Blobs as the objects under one prefix. A refusal counts as the store being away, since only an operator can mend it. */
record S3BlobStore(S3Client client, String bucket, String prefix, boolean renewsKeys) implements BlobStore {
    /** Is written when a store is opened, and so is always there. */
    static final String PROBE = "paceproof\n";

    private static final String SERVICE = "The S3 store";

    @Override
    public String put(Path file) throws IOException {
        requireSize(Files.size(file));
        String hash = Sha256.of(file);
        try {
            client.putObject(request -> request.bucket(bucket).key(prefix + hash), RequestBody.fromFile(file));
            return hash;
        } catch (SdkException | UncheckedIOException e) {
            throw unavailable(e);
        }
    }

    @Override
    public InputStream open(String hash) throws IOException {
        // By way of a file, so that a broken connection is told from damage before anyone has read a byte.
        Path file = Files.createTempFile("paceproof-blob", "");
        try {
            download(hash, file);
            if (!Sha256.of(file).equals(hash)) {
                throw BlobStore.damaged(hash);
            }
            return Files.newInputStream(file);
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private void download(String hash, Path file) throws IOException {
        String key = prefix + BlobStore.name(hash);
        long length;
        try (ResponseInputStream<GetObjectResponse> in =
                        client.getObject(request -> request.bucket(bucket).key(key));
                OutputStream out = Files.newOutputStream(file)) {
            length = requireNonNullElse(in.response().contentLength(), 0L);
            if (length <= Archives.MOST_BYTES && in.transferTo(out) < length) {
                throw new IOException("its answer broke off");
            }
        } catch (NoSuchKeyException e) {
            throw new IOException("the blob " + hash + " is missing", e);
        } catch (SdkException | IOException | UncheckedIOException e) {
            // To a key that may not list the bucket, S3 says of a missing object that it is forbidden.
            if (e instanceof S3Exception refusal && refusal.statusCode() == 403 && readsProbe()) {
                throw new IOException("the blob " + hash + " is missing", e);
            }
            throw unavailable(e);
        }
        requireSize(length);
    }

    private static void requireSize(long bytes) throws IOException {
        if (bytes > Archives.MOST_BYTES) {
            throw new IOException("a blob is past the limit of 1 GiB");
        }
    }

    private boolean readsProbe() {
        try {
            client.getObjectAsBytes(request -> request.bucket(bucket).key(prefix + Sha256.of(PROBE)));
            return true;
        } catch (SdkException | UncheckedIOException e) {
            return false;
        }
    }

    private Unavailable unavailable(Exception e) {
        return new Unavailable(
                SERVICE,
                e,
                !renewsKeys
                        && e instanceof S3Exception refusal
                        && refusal.awsErrorDetails() != null
                        && "ExpiredToken".equals(refusal.awsErrorDetails().errorCode()));
    }
}
