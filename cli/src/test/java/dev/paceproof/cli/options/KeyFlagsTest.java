package dev.paceproof.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobKeys;
import dev.paceproof.spec.read.JobReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class KeyFlagsTest {
    @CommandLine.Command
    private static final class Flags {
        @CommandLine.Mixin
        final KeyFlags sides = new KeyFlags(JobKeys.SIDE_FLAGS);

        @CommandLine.Mixin
        final KeyFlags policy = KeyFlags.ofPolicy();

        @CommandLine.Mixin
        final KeyFlags checks = KeyFlags.ofChecks();

        @CommandLine.Mixin
        final WorkloadFlags workload = new WorkloadFlags();
    }

    private static TrialSpec read(String... arguments) {
        Flags flags = CommandLine.populateCommand(new Flags(), arguments);
        Settings settings = Settings.ofText("""
                engine: {url: "localhost:1"}
                workload: {headers: {A: file, B: file}, turns: 3}
                policy: {min_gain: 4%}
                """, "spec.yaml", Path.of("/"));
        List.of(flags.sides, flags.policy, flags.checks).forEach(each -> each.applyTo(settings));
        flags.workload.applyTo(settings);
        return new JobReader(Job.COMPARE).read(settings, Map.of());
    }

    @Test
    void eachStyleOfFlagOverridesItsKey() {
        TrialSpec spec = read(
                "--min-gain",
                "2%",
                "--no-stream",
                "--suite",
                "protocol",
                "--suites",
                "quality",
                "--header",
                "B: flag",
                "--header",
                "C=flag",
                "--api-key",
                "k",
                "--extra-body",
                "{\"n\": 1}",
                "--candidate",
                "e {port}");
        assertThat(spec.policy().minGain()).isEqualTo(0.02);
        assertThat(spec.workload().request().stream()).isFalse();
        assertThat(spec.checks().suites()).extracting(Suite::name).containsExactly("protocol", "quality");
        assertThat(spec.workload().request().headers())
                .isEqualTo(Map.of("A", "file", "B", "flag", "C", "flag", "Authorization", "Bearer k"));
        assertThat(spec.workload().request().extraBody().get("n").asInt()).isEqualTo(1);
        assertThat(spec.side("candidate").command()).containsExactly("e", "{port}");
    }

    @Test
    void aFlagThatIsNotGivenLeavesTheFileAlone() {
        TrialSpec spec = read();
        assertThat(spec.policy().minGain()).isEqualTo(0.04);
        assertThat(spec.workload().prompts().turns()).isEqualTo(3);
        assertThat(spec.workload().request().stream()).isTrue();
    }

    @Test
    void anErrorNamesTheFlag() {
        assertThatThrownBy(() -> read("--turns", "0"))
                .hasMessage("--turns must be a whole number from 1 to 1000, not \"0\".");
        assertThatThrownBy(() -> read("--header", "secret")).hasMessage("--header must be written as 'Name: value'.");
    }
}
