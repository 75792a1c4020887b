package dev.paceproof.spec.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The schemas and the reference of keys are checked in, so that editors and readers need no build. */
class GeneratedFilesTest {
    static final String REWRITE =
            "./paceproof-test -pl spec -am -Dtest=GeneratedFilesTest -Dsurefire.failIfNoSpecifiedTests=false -Drewrite";

    @Test
    void theyAreWhatTheDeclarationsGive() throws IOException {
        Map<String, String> files = new TreeMap<>(Map.of("docs/keys.md", KeysPage.text()));
        JsonSchemas.all().forEach((name, text) -> files.put("schema/" + name, text));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = Path.of("..", file.getKey());
            if (System.getProperty("rewrite") != null) {
                Files.writeString(path, file.getValue());
            }
            assertThat(path)
                    .as("%s must match the declared keys. Rewrite it with: %s", file.getKey(), REWRITE)
                    .usingCharset(StandardCharsets.UTF_8)
                    .hasContent(file.getValue());
        }
    }
}
