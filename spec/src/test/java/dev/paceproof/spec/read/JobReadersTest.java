package dev.paceproof.spec.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.spec.input.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobReadersTest {
    private static final String ENGINE = "engine: {command: 'e --port {port}'}\n";
    private static final String DIGEST = "@sha256:" + "a".repeat(64);
    private static final String FACTORS = """
            baseline: {args: --base}
            factors:
              a: {args: --a}
              b: {flag: --b, values: [null, 1, 2]}
              c: {variable: C, values: [on]}
            """;

    @TempDir
    Path folder;

    private TrialSpec read(Job job, String text) throws IOException {
        TrialSpec spec = new JobReader(job)
                .read(
                        Settings.of(Files.writeString(folder.resolve("spec.yaml"), ENGINE + text.translateEscapes())),
                        Map.of());
        assertThat(Json.pretty(Json.MAPPER.readValue(Json.pretty(spec), TrialSpec.class)))
                .isEqualTo(Json.pretty(spec));
        return spec;
    }

    @ParameterizedTest
    @CsvSource({
        "grid, c=on b=1+c=on b=2+c=on a+c=on a+b=1+c=on a+b=2+c=on",
        "one-at-a-time, a b=1 b=2 c=on",
        "Leave_One_Out, all without-a without-b without-c"
    })
    void aDesignExpandsTheFactors(String design, String labels) throws IOException {
        assertThat(read(Job.ABLATE, FACTORS + "design: " + design).sides().stream()
                        .skip(1)
                        .map(Side::name))
                .containsExactly(labels.split(" ", -1));
    }

    @Test
    void aVariantExtendsTheBaseline() throws IOException {
        assertThat(read(Job.ABLATE, FACTORS).side("a+b=2+c=on").commandLine())
                .isEqualTo("C=on e --port {port} --base --a --b 2");
    }

    @Property(seed = "1", tries = 30)
    void aGridHasEveryCombinationButTheBaseline(
            @ForAll @IntRange(min = 1, max = 4) int factors, @ForAll @IntRange(min = 1, max = 3) int levels) {
        Settings settings = Settings.of(null);
        settings.override(SpecKeys.named("engine.command"), "--test", "e {port}");
        List<@Nullable Integer> values = Stream.concat(
                        Stream.of((Integer) null), IntStream.range(0, levels).boxed())
                .toList();
        settings.overrideJson(
                SpecKeys.named("factors"),
                "--test",
                Json.pretty(IntStream.range(0, factors)
                        .boxed()
                        .collect(Collectors.toMap(i -> "f" + i, i -> Map.of("flag", "--f" + i, "values", values)))));

        assertThat(new JobReader(Job.ABLATE)
                        .read(settings, Map.of()).sides().stream()
                                .map(Side::command)
                                .distinct())
                .hasSize((int) Math.pow(levels + 1, factors));
    }

    @Test
    void aQualificationPutsItsFidelityReferenceFirstAndShipsAnImage() throws IOException {
        TrialSpec spec = read(Job.QUALIFY, """
                references: {stock: {}, FP16: {args: --fp16}}
                fidelity_reference: fp16
                candidate: {args: --fast, weights: m}
                shipped: {image: host/e%s, mounts: ['data:/data:rw'], gpus: [0, 1]}
                targets: {speedup: 1.2x, ttft_p99: 2s, regression: {memory: 10%%}}
                """.formatted(DIGEST));

        assertThat(spec.sides()).extracting(Side::name).containsExactly("FP16", "stock", "candidate", "shipped");
        assertThat(spec.side("shipped").commandLine())
                .contains(folder + "/data:/data ", "device=0,1", "--entrypoint e host/e" + DIGEST, "--fast");
        assertThat(spec.plan(Qualification.class).targets())
                .isEqualTo(Map.of(Target.SPEEDUP, 1.2, Target.MEMORY_REGRESSION, 0.1));
        assertThat(spec.plan(Qualification.class).startup().states()).hasSize(3);
        assertThat(spec.policy().ceilings().latency().ttftP99Ms()).isEqualTo(2000);
        assertThat(spec.checks().suites()).extracting(Suite::name).containsExactly("protocol", "quality");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ABLATE|name: x|has no variants",
                "ABLATE|variants: {Baseline: {}}|spec.yaml:2: variants.Baseline cannot be labelled",
                "ABLATE|variants: {a: {}, A: {}}|repeat",
                "ABLATE|variants: {a: {arg: x}}|Did you mean \"args\"",
                "ABLATE|variants: {a: {}}\\ndesign: grid|spec.yaml:3: design has no effect without factors",
                "ABLATE|factors: {a: {flag: --x}}|must be one of these",
                "ABLATE|factors: {a: {flag: --x, values: [1, 1]}}|same level twice",
                "ABLATE|factors: {a: &v {flag: -x, values: [1,2,3,4,5,6,7]}, b: *v, c: *v}|more than 256 variants",
                "ABLATE|variants: {a: {shm_size: 2GiB}}|no effect without an image",
                "QUALIFY|candidate: {}|needs 1 to 16 references",
                "QUALIFY|references: {a: {}}\\nfidelity_reference: b|names no reference",
                "QUALIFY|references: {a: {}}\\ntargets: {cold_startup: 1s}|cannot be measured with no cold launch",
                "QUALIFY|references: {a: {}}\\nchecks: {suites: none}\\ntargets: {quality: 90%}|no quality suite",
                "QUALIFY|references: {a: {url: 'localhost:1'}}\\ntargets: {regression: {memory: 5%}}|on a url"
            })
    void namesTheLineAndTheMend(Job job, String text, String message) {
        assertThatThrownBy(() -> read(job, text))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }
}
