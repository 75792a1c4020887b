package dev.paceproof.campaign.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.spec.input.Value;
import dev.paceproof.testing.services.Servers;
import dev.paceproof.testing.tags.RealService;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@RealService
class PostgresTest extends DatabaseContract {
    @TempDir
    static Path folder;

    private Servers.Running server;

    @BeforeAll
    void start() throws Exception {
        server = Servers.postgres(folder);
    }

    @AfterAll
    void stop() {
        Optional.ofNullable(server).ifPresent(Servers.Running::close);
    }

    private static Database open(String url, @Nullable String password) {
        return Database.postgres(new Postgres(Value.ofFlag("--database", url), password), () -> NOW);
    }

    @Override
    Database open() {
        return open(server.address(), Servers.DATABASE_PASSWORD);
    }

    @Test
    void anOutageIsToldApartAndPasses() throws Exception {
        server.close();
        assertThatThrownBy(this::add).isInstanceOf(Unavailable.class);
        server.restart();
        server.service().await(() -> {
            try {
                return add().position() == 1;
            } catch (Unavailable _) {
                return false;
            }
        });
    }

    @Test
    void aPasswordWorksInTheUrlAndIsInNoError() {
        open(server.address().replace("paceproof@", "paceproof:db%20pa55+w%40rd@"), null)
                .close();
        for (String url : List.of(
                server.address().replace("paceproof@", "paceproof:hunter2@"),
                "mysql://a:hunter2@b/c",
                "postgresql://a:hunter2@127.0.0.1:x/c")) {
            assertThatThrownBy(() -> open(url, null))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("--database")
                    .hasMessageNotContaining("hunter2");
        }
    }
}
