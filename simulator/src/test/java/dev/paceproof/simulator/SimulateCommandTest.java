package dev.paceproof.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.simulator.dialects.Dialect;
import dev.paceproof.simulator.serving.Fault;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

@Timeout(90)
class SimulateCommandTest {
    private final StringWriter log = new StringWriter();
    private final List<Process> processes = new ArrayList<>();

    @AfterEach
    void endProcesses() throws InterruptedException {
        for (Process process : processes) {
            process.destroyForcibly().waitFor();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--port, 70000",
        "--dialect, tgi",
        "--fault, melt",
        "--token-ms, -1",
        "--ttft-ms, NaN",
        "--speedup, 0",
        "--slots, 0",
        "--launch-noise, 2",
        "--slow-launches, 30%",
        "--slow-launches, 30%:slow",
        "--rounding, q5",
        "--fault-every, 0"
    })
    void refusesABadValueByName(String flag, String value) {
        assertThat(run(flag + "=" + value)).isEqualTo(2);
        assertThat(log.toString()).startsWith(flag + " takes ").doesNotContain("Exception");
    }

    @Test
    void helpNamesEveryFaultAndDialect() {
        String help =
                new CommandLine(new SimulateCommand()).setUsageHelpWidth(400).getUsageMessage();
        assertThat(Fault.values()).allMatch(fault -> help.contains(fault.toString()));
        assertThat(Dialect.values()).allMatch(dialect -> help.contains(dialect.toString()));
    }

    @Test
    void aBusyPortIsAClearError() {
        try (var holder = Simulator.start()) {
            assertThat(run("--port=" + holder.url().getPort())).isEqualTo(2);
            assertThat(log.toString())
                    .contains("Cannot listen on 127.0.0.1 port " + holder.url().getPort());
        }
    }

    @Test
    void logsItsArgumentsAndSpeedButNotItsKey() {
        assertThat(run("--fault=exit-at-start", "--api-key", "sesame", "--speedup", "2"))
                .isEqualTo(1);
        assertThat(log.toString())
                .contains("--speedup=2", "token_ms=1.0", "failed to load the model")
                .doesNotContain("sesame");
    }

    @Test
    void aCrashEndsTheProcess() throws Exception {
        Client client = spawn("--fault=crash", "--fault-after=1");
        assertThat(client.answer("'max_tokens':4")).isNotBlank();
        assertThatThrownBy(() -> client.stream("'max_tokens':4")).isInstanceOf(IOException.class);
        assertThat(processes.getFirst().waitFor()).isEqualTo(1);
        assertThat(processes.getFirst().errorReader().readLine()).contains("simulated fault: crash");
    }

    @Test
    void endsOnSigtermUnlessToldToIgnoreIt() throws Exception {
        spawn().close();
        assertThat(processes.getFirst().waitFor()).isEqualTo(143);

        Client stubborn = spawn("--fault=ignore-sigterm");
        stubborn.close();
        assertThat(processes.getLast().errorReader().readLine()).contains("ignoring the signal");
        assertThat(stubborn.answer("'max_tokens':4")).isNotBlank();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void heldMemoryIsResident() throws Exception {
        assertThat(residentMb("--hold-memory-mb=200") - residentMb("--hold-memory-mb=0"))
                .isGreaterThan(150);
    }

    private long residentMb(String flag) throws Exception {
        assertThat(spawn(flag).get("/health").statusCode()).isEqualTo(200);
        String status = Files.readString(Path.of("/proc/" + processes.getLast().pid() + "/status"));
        return Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1")) / 1_024;
    }

    private int run(String... flags) {
        return new CommandLine(new SimulateCommand())
                .setErr(new PrintWriter(log, true))
                .execute(flags);
    }

    /** Closing the client sends SIGTERM. */
    private Client spawn(String... flags) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                SimulateCommand.class.getName(),
                "--port=0"));
        command.addAll(List.of(flags));
        Process process = new ProcessBuilder(command).start();
        processes.add(process);
        String line;
        do {
            line = process.errorReader().readLine();
        } while (!line.contains("listening on"));
        return new Client(URI.create(line.substring(line.indexOf("http"))), process.toHandle()::destroy);
    }
}
