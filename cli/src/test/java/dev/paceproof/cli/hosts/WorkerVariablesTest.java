package dev.paceproof.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.testing.services.GuardedTemporal;
import dev.paceproof.testing.tags.RealService;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@RealService
@Timeout(400)
class WorkerVariablesTest {
    @Test
    void aWorkerGetsIntoAGuardedTemporalFromVariablesAlone(@TempDir Path folder) throws Exception {
        try (GuardedTemporal temporal = GuardedTemporal.start(folder)) {
            Shell.Ran ran = new Shell(
                            folder,
                            Map.of(
                                    "PACEPROOF_TEMPORAL",
                                    temporal.address(),
                                    "PACEPROOF_TEMPORAL_API_KEY",
                                    GuardedTemporal.API_KEY,
                                    "PACEPROOF_TEMPORAL_CA",
                                    folder + "/server.pem",
                                    "PACEPROOF_TEMPORAL_CERT",
                                    folder + "/client.pem",
                                    "PACEPROOF_TEMPORAL_KEY",
                                    folder + "/client.key"))
                    .run("worker --temporal-namespace other --s3 s3://unused --s3-endpoint http://"
                            + temporal.address());
            assertThat(ran.err()).contains("has no namespace \"other\"");
            assertThat(ran.status()).isEqualTo(2);
        }
    }
}
