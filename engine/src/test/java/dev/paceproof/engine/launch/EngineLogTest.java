package dev.paceproof.engine.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.engine.process.Supervisors;
import dev.paceproof.evidence.identity.Secrets;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EngineLogTest {
    private static final String KEY = "s3cr3t-value";

    @TempDir
    Path folder;

    private EngineLog copy(String output, int readBytes) throws IOException {
        EngineLog log = new EngineLog(
                folder.resolve("log"), Secrets.ofProcess(List.of("--api-key", KEY), Map.of()), new Supervisors());
        log.copy(new ByteArrayInputStream(output.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                return super.read(buffer, offset, Math.min(length, readBytes));
            }

            @Override
            public synchronized int available() {
                return 0;
            }
        });
        return log;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 8192})
    void noSplitOfTheOutputLetsASecretThrough(int readBytes) throws IOException {
        String output = "é key " + KEY + "\n" + KEY.repeat(15_000);

        copy(output, readBytes);

        assertThat(Files.readString(folder.resolve("log")).equals(output.replace(KEY, Secrets.MASK)))
                .isTrue();
    }

    @Test
    void aFloodKeepsItsHeadAndItsEnd() throws IOException {
        String output = IntStream.range(0, 500_000)
                .mapToObj(line -> "line " + line + "\n")
                .collect(joining());

        EngineLog log = copy(output, 8192);

        String kept = Files.readString(folder.resolve("log"));
        assertThat(kept.length()).isBetween(2 << 20, 3 << 20);
        assertThat(output.startsWith(kept.substring(0, 1 << 20))).isTrue();
        assertThat(output.endsWith(kept.substring(kept.indexOf("left out]\n") + 10)))
                .isTrue();
        assertThat(log.tail().lines()).hasSize(30).endsWith("line 499999");
    }

    @Test
    void theTailIsBoundedAndCannotDriveATerminal() throws IOException {
        String tail = copy("x".repeat(100_000) + "\n\033[31merror\033[0m\007\r\n", 8192)
                .tail();

        assertThat(tail).hasSizeLessThanOrEqualTo(8192).endsWith("x\nerror");
    }
}
