package dev.paceproof.fleet.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.spec.input.Value;
import dev.paceproof.testing.services.BlobStoreContract;
import dev.paceproof.testing.services.Servers;
import dev.paceproof.testing.tags.RealService;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

@RealService
class S3BlobsTest extends BlobStoreContract {
    @TempDir
    static Path folder;

    private Servers.Running server;
    private BlobStore store;

    @BeforeAll
    void start() throws Exception {
        server = Servers.s3(folder);
        store = bucket(server.address(), Servers.SERVER_KEYS).blobs();
    }

    @AfterAll
    void stop() {
        Optional.ofNullable(server).ifPresent(Servers.Running::close);
    }

    private static Bucket bucket(String endpoint, Map<String, String> keys) {
        return new Bucket(Value.ofFlag("--s3", Servers.BUCKET), URI.create(endpoint), keys);
    }

    @Override
    protected String put(byte[] bytes) throws IOException {
        return store.put(bytes);
    }

    @Override
    protected byte[] get(String hash) throws IOException {
        return store.get(hash);
    }

    @Override
    protected void overwrite(String hash, byte[] bytes) {
        try (S3Client client = S3Client.builder()
                .endpointOverride(URI.create(server.address()))
                .forcePathStyle(true)
                // As in Bucket: SeaweedFS now and then refuses a sound checksum that trails the body.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .region(Region.US_EAST_1)
                .credentialsProvider(
                        () -> AwsBasicCredentials.create("server", Servers.SERVER_KEYS.get("AWS_SECRET_ACCESS_KEY")))
                .build()) {
            client.putObject(
                    request -> request.bucket("paceproof").key("site/blobs/" + hash), RequestBody.fromBytes(bytes));
        }
    }

    @Test
    void aWorkersKeyReachesTheExchangeAndNoPatch() throws IOException {
        try (Bucket limited = bucket(server.address(), Servers.WORKER_KEYS)) {
            assertThat(limited.exchange().put(new byte[1])).isEqualTo(Sha256.of(new byte[1]));
            assertThatThrownBy(limited::blobs)
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("blobs/")
                    .hasMessageNotContaining("s3cret");
        }
    }

    @Test
    void anOutageIsToldApartAndLosesNothing() throws Exception {
        String hash = store.put(new byte[2]);
        server.close();
        assertThatThrownBy(() -> store.get(hash)).isInstanceOf(Unavailable.class);
        server.restart();
        server.service().await(() -> {
            try {
                return store.get(hash).length == 2;
            } catch (Unavailable _) {
                return false;
            }
        });
    }
}
