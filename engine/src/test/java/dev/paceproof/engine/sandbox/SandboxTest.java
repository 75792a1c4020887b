package dev.paceproof.engine.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.testing.services.RealParts;
import dev.paceproof.testing.tags.WallClock;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real bubblewrap and Python. */
class SandboxTest {
    private static PythonSandbox sandbox;

    @BeforeAll
    static void find() throws InterruptedException {
        sandbox = PythonSandbox.find()
                .orElseThrow(() -> RealParts.missing(
                        "bwrap does not work here, or /usr/bin has no python3. " + PythonSandbox.MEND));
    }

    @Test
    void rightCodePasses() throws Exception {
        assertThat(sandbox.fault("import math\nprint('é' * 10**6)\ndef f(x): return math.isqrt(x)", "assert f(9) == 3"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "f = abs|AssertionError",
                "def f(|SyntaxError",
                "raise SystemExit(0)|SystemExit",
                "import os; os._exit(0)|it quit",
                "x = bytearray(2 << 30)|MemoryError",
                "import os; os.fork()|starts no process"
            })
    void wrongCodeFails(String code, String why) throws Exception {
        assertThat(sandbox.fault(code, "assert f(9) == 3"))
                .hasValueSatisfying(fault -> assertThat(fault).contains(why));
    }

    /** On a busy host, the deadline of 20 s can come before 5 s of CPU time. */
    @Test
    @WallClock
    void anEndlessLoopFails() throws Exception {
        wrongCodeFails("while True: pass", "CPU time");
    }

    @Test
    void codeReachesNeitherThisTestsFileNorItsServer(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("kept.txt"), "kept");
        assertThat(sandbox.fault("open('" + file + "').read()", "pass"))
                .hasValueSatisfying(fault -> assertThat(fault).startsWith("FileNotFoundError"));
        assertThat(sandbox.fault("import os", "assert 'HOME' not in os.environ and not os.access('/usr', os.W_OK)"))
                .isEmpty();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(sandbox.fault(
                            "import socket; socket.create_connection(('127.0.0.1', " + server.getLocalPort() + "))",
                            "pass"))
                    .isPresent();
        }
    }
}
