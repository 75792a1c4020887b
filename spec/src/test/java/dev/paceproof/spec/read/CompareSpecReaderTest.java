package dev.paceproof.spec.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.spec.input.Settings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareSpecReaderTest {

    private static final String SPEC = """
            name: flash-attention
            engine:
              command: llama-server -m model.gguf --port {port}
              env: {A: 1.10, B: shared}
              weights: [model.gguf]
              start_timeout: 30m
            baseline: {args: [--flash-attn, "off"]}
            candidate: {args: [--flash-attn, on], env: {B: null, C: 007}}
            workload:
              input_tokens: [128, 512]
              requests: 8
            policy:
              min_gain: 2%
              ceilings: {ttft_p99: 2000ms, itl_p99: 50ms, tiers: {512: {ttft_p99: 4s}}}
            checks:
              suites: [protocol]
            """;

    @TempDir
    Path folder;

    private TrialSpec read(byte[] bytes, String... flags) throws IOException {
        Settings settings = Settings.of(Files.write(folder.resolve("spec.yaml"), bytes));
        for (int i = 0; i < flags.length; i += 2) {
            settings.override(SpecKeys.named(flags[i]), "--flag", flags[i + 1]);
        }
        return new JobReader(Job.COMPARE).read(settings, Map.of());
    }

    private TrialSpec read(String text, String... flags) throws IOException {
        return read(text.getBytes(UTF_8), flags);
    }

    @Test
    void resolvesSidesAndDefaults() throws IOException {
        TrialSpec spec = read(SPEC);
        Side candidate = spec.side("candidate");
        assertThat(candidate.command())
                .containsExactly("llama-server", "-m", "model.gguf", "--port", "{port}", "--flash-attn", "on");
        assertThat(candidate.env()).isEqualTo(Map.of("A", "1.10", "C", "007"));
        assertThat(candidate.unsetEnv()).containsExactly("B");
        assertThat(candidate.weights())
                .containsExactly(folder.resolve("model.gguf").toString());
        assertThat(candidate.directory()).isEqualTo(folder.toString());
        assertThat(spec.policy().minGain()).isEqualTo(0.02);
        assertThat(spec.policy().primaryMetric()).isEqualTo(Policy.PrimaryMetric.DURATION_S);
        assertThat(spec.policy().ceilings().of("512")).isEqualTo(new Ceilings.Latency(4000.0, 50.0));
        assertThat(spec.policy().ceilings().of("128")).isEqualTo(new Ceilings.Latency(2000.0, 50.0));
        assertThat(Json.MAPPER.readValue(Json.pretty(spec), TrialSpec.class)).isEqualTo(spec);
        assertThatThrownBy(() -> read(SPEC, "workload.temperature", "0.7", "policy.fidelity", "exact"))
                .hasMessageContaining("must be 0 under exact fidelity");
    }

    @Test
    void flagsOverrideTheFile() throws IOException {
        TrialSpec spec = read(
                SPEC,
                "candidate.command",
                "localhost:8000",
                "baseline.command",
                "X=1 other --port {port}",
                "workload.rate",
                "2",
                "policy.max_pairs",
                "5");
        assertThat(spec.side("candidate").url()).contains("http://localhost:8000");
        assertThat(spec.side("baseline").command()).containsExactly("other", "--port", "{port}");
        assertThat(spec.side("baseline").env()).containsEntry("X", "1");
        assertThat(spec.workload().traffic().concurrency()).isNull();
        assertThat(spec.policy().primaryMetric()).isEqualTo(Policy.PrimaryMetric.E2E_FROM_SCHEDULE_MS);
        assertThat(List.of(spec.policy().minPairs(), spec.policy().maxPairs())).containsExactly(4, 4);
    }

    @Test
    void readsTheSameHoweverItWasSaved() throws IOException {
        TrialSpec clean = read(SPEC);
        String windows = SPEC.replace("\n", "\r\n");
        for (Charset charset : List.of(UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
            assertThat(read(windows.getBytes(charset))).isEqualTo(clean);
            assertThat(read(("\uFEFF" + windows).getBytes(charset))).isEqualTo(clean);
        }
        assertThat(read("\n\n"
                        + SPEC.replace("min_gain: 2%", "Min-Gain: 2 %\t")
                                .replace("[protocol]", "Protocol")
                                .replace("[128, 512]", "128, 512")))
                .isEqualTo(clean);
        assertThat(read(("# café\n" + SPEC).getBytes(StandardCharsets.ISO_8859_1)))
                .isEqualTo(clean);
    }

    @Test
    void readsJsonWithTabsAndYamlWithAliases() throws IOException {
        TrialSpec json = read(
                "{\n\t\"baseline\": {\"command\": [\"e\", \"{port}\"]},\n\t\"candidate\": {\"command\": \"e {port}\"},\n}");
        assertThat(read("baseline: &b {command: [e, {port}]}\ncandidate: {<<: *b}"))
                .isEqualTo(json);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "min_gain: 2%|min_gian: 2%|spec.yaml:13: unknown key \"min_gian\" under policy. Did you mean \"min_gain\"?",
                "requests: 8|input_tokens: 8|spec.yaml:11: the key \"input_tokens\" is repeated",
                "min_gain: 2%|min_gain: 2|spec.yaml:13: policy.min_gain must be a percentage",
                "min_gain: 2%|max_pairs: 3|too small to decide",
                "2000ms|2000|spec.yaml:14: policy.ceilings.ttft_p99 must be a time with its unit",
                "{512:|{500:|names no tier",
                "requests: 8|requests: 0|spec.yaml:11: workload.requests must be a whole number",
                "[protocol]|[protocl]|spec.yaml:16: checks.suites names \"protocl\", which is no built-in suite",
                "requests: 8|arrivals: constant|no effect without a rate",
                "--port {port}|--port 8000|spec.yaml:3: engine.command has no {port}",
                "start_timeout: 30m|image: vllm|spec.yaml:6: engine.image must be pinned by digest",
                "[128, 512]|[128, 512|not valid YAML"
            })
    void namesTheLineAndTheMend(String good, String bad, String message) {
        assertThatThrownBy(() -> read(SPEC.replace(good, bad)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void namesTheFixForAMarkdownFenceOrBrokenJson() {
        assertThatThrownBy(() -> read("```yaml\n" + SPEC + "```\n"))
                .hasMessageContaining("spec.yaml starts with a Markdown fence. Remove");
        assertThatThrownBy(() -> read("{\n\"name\": NaN}"))
                .hasMessageContainingAll("spec.yaml:2: not valid JSON", "Check the quotes");
    }

    @Test
    void refusesAHugeOrEmptyFile() {
        assertThatThrownBy(() -> read("#".repeat(Settings.FILE_LIMIT_BYTES + 1)))
                .hasMessageContaining("limit of 1024 KiB");
        assertThatThrownBy(() -> read("\n# nothing\n")).hasMessageContaining("is empty");
    }
}
