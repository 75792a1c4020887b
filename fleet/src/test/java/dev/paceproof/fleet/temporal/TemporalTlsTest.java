package dev.paceproof.fleet.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.testing.services.GuardedTemporal;
import dev.paceproof.testing.tags.RealService;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(400)
@RealService
class TemporalTlsTest {
    @TempDir
    Path folder;

    private static void connect(
            String address, TemporalAddress.@Nullable Tls tls, String namespace, @Nullable String key) {
        try (Temporal temporal = new Temporal(new TemporalAddress(address, namespace, tls, key), "test")) {
            assertThat(temporal.describe("nothing")).isEmpty();
        }
    }

    @Test
    void onlyTheRightAuthorityCertificateAndKeyGetIn() throws Exception {
        try (GuardedTemporal temporal = GuardedTemporal.start(folder)) {
            String front = temporal.address();
            TemporalAddress.Tls right = new TemporalAddress.Tls(
                    folder.resolve("server.pem"), folder.resolve("client.pem"), folder.resolve("client.key"));
            connect(front, right, "default", GuardedTemporal.API_KEY);
            assertThatThrownBy(() -> connect(front, right, "default", "wrong-k3y"))
                    .hasMessageContaining("refuses this client")
                    .hasMessageNotContaining("k3y");
            assertThatThrownBy(() -> connect(
                            front,
                            new TemporalAddress.Tls(right.authority(), null, null),
                            "default",
                            GuardedTemporal.API_KEY))
                    .isInstanceOf(InputException.class);
            assertThatThrownBy(() -> connect(
                            front,
                            new TemporalAddress.Tls(null, right.certificate(), right.key()),
                            "default",
                            GuardedTemporal.API_KEY))
                    .hasMessageContaining("cannot be reached");
        }
    }
}
