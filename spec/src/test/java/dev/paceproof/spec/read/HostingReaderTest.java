package dev.paceproof.spec.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.spec.input.Settings;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostingReaderTest {
    private static TrialSpec read(String yaml) {
        return new JobReader(Job.COMPARE).read(Settings.ofText(yaml, "spec.yaml", Path.of("/work")), Map.of());
    }

    @Test
    void aHubIdIsPinnedWhereItIsLoadedAndKeptWhereItIsAName() {
        Side side =
                read("engine: {command: 'serve org/name --served-model-name org/name --port {port}', hub_model: org/name@v2, gpus: [gpu-0A1B, '2:1']}")
                        .sides()
                        .getFirst();
        assertThat(side.command())
                .containsExactly("serve", "{model}", "--served-model-name", "org/name", "--port", "{port}");
        assertThat(side.hosting().hubModel().id()).isEqualTo("org/name@v2");
        assertThat(side.gpus()).hasValue("GPU-0a1b,2:1");
    }

    @Test
    void eachWorkerWithAPortOfItsNameIsWaitedForAndItsSecretsAreMasked() {
        Side side = read("""
        engine:
          command: router {port} {port:prefill}
          commands: {prefill: 'A=1 worker {port:prefill} --api-key hunter2hunter2', store: 'store {port:kv}', unused: x}
        baseline: {commands: {unused: null}}
        """).sides().getFirst();
        assertThat(side.hosting().ready()).containsExactly("http://127.0.0.1:{port:prefill}/health");
        assertThat(Secrets.mask(side).commandLine())
                .isEqualTo(
                        "store {port:kv} & env A=1 worker {port:prefill} --api-key REDACTED & router {port} {port:prefill}");
        assertThat(Json.MAPPER.readValue(Json.pretty(side), Side.class)).isEqualTo(side);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
      engine: {command: 'e {port}', metrics: 'http://h:{port:a}/metrics'} | none of the side's commands
      engine: {command: 'e {port} {port:a b}'} | A port's name
      engine: {command: 'e {port}', hub_model: org/name} | Write {model}
      engine: {command: 'e {port} {model}', hub_model: ../x} | id on the hub
      engine: {command: 'e {port}', host: 'http://gpu7'} | name or address alone
      engine: {command: 'e {port}', gpus: [first]} | nvidia-smi -L
      {engine: {command: 'e {port}'}, candidate: {runtime_options: --ipc host}} | without an image
      {engine: {command: 'e {port}'}, policy: {primary_metric: cost_per_million_tokens}} | price_per_hour
      {engine: {command: 'srun e {port}'}, policy: {primary_metric: joules_per_token}} | cannot be read
      """)
    void aMistakeIsNamedWithItsLineAndItsFix(String yaml, String fix) {
        assertThatThrownBy(() -> read(yaml))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("spec.yaml:1")
                .hasMessageContaining(fix);
    }
}
