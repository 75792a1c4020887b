package dev.paceproof.engine.home;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.testing.services.CondaPackages;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HomeTest {
    @ParameterizedTest
    @CsvSource({
        "Linux, '', '', /home/a/.local/share/paceproof",
        "Linux, '', /data, /data/paceproof",
        "Linux, '', relative, /home/a/.local/share/paceproof",
        "Mac OS X, '', /data, /home/a/Library/Application Support/paceproof",
        "Linux, /chosen, /data, /chosen"
    })
    void followsThePlatform(String os, String chosen, String dataHome, String root) {
        Map<String, String> environment =
                Map.of("HOME", "/home/a", "PACEPROOF_HOME", chosen, "XDG_DATA_HOME", dataHome);

        assertThat(Home.of(environment, os).root()).isEqualTo(Path.of(root));
    }

    @Test
    void theTestsInstallTheirProgramsInTheSameFolder() {
        assertThat(CondaPackages.folder()).isEqualTo(Home.fromEnvironment().tools());
    }
}
