package dev.paceproof.spec.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeysTest {
    private static Stream<Key<?>> within(KeyGroup group) {
        return group.keys().stream()
                .flatMap(key -> Stream.concat(
                        Stream.of(key),
                        key.type() instanceof Type.Nested(KeyGroup nested) ? within(nested) : Stream.empty()));
    }

    private static List<Key<?>> everyKey() {
        return Stream.concat(Stream.of(Job.values()).map(SpecKeys::of), Stream.of(BenchKeys.TOP, AblationKeys.FACTOR))
                .flatMap(KeysTest::within)
                .distinct()
                .toList();
    }

    @Test
    void everyDefaultIsReadByItsOwnKey() {
        assertThat(everyKey()).hasSizeGreaterThan(150).allSatisfy(key -> {
            assertThat(key.description()).endsWith(".");
            Stream.concat(
                            key.defaultValue().stream(),
                            Stream.of(Key.Use.values()).flatMap(use -> key.defaultIn(use).stream()))
                    .forEach(value -> assertThat((Object) key.read(value)).isNotNull());
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "policy.min_gian",
                "polcy.min_gain",
                "min_gain",
                "policy.min_gain.x",
                "candidate.uri",
                "policy.",
                ""
            })
    void aMisspeltPathThrows(String path) {
        assertThatThrownBy(() -> SpecKeys.named(path))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("No spec has");
    }

    @Test
    void aPathReachesOneSideOrANestedKey() {
        Settings settings = Settings.of(null);
        settings.override(SpecKeys.named("engine.command"), "test", "e {port}");
        settings.override(SpecKeys.named("candidate.args"), "test", "--fast");
        settings.override(SpecKeys.named("policy.ceilings.ttft_p99"), "test", "2s");
        TrialSpec spec = new JobReader(Job.COMPARE).read(settings, Map.of());
        assertThat(spec.side("baseline").command()).containsExactly("e", "{port}");
        assertThat(spec.side("candidate").command()).containsExactly("e", "{port}", "--fast");
        assertThat(spec.policy().ceilings().latency().ttftP99Ms()).isEqualTo(2000);
    }

    @Test
    void aKeyInTheWrongPlaceThrows() {
        Settings settings = Settings.of(null);
        assertThatThrownBy(() -> settings.override(SideKeys.URL, "test", "localhost:1"))
                .hasMessageContaining("several sections");
        assertThatThrownBy(() -> settings.root(WorkloadKeys.SECTION).get(SideKeys.MODEL))
                .hasMessageContaining("is not one of");
        assertThatThrownBy(() -> JobKeys.CANDIDATE.at(WorkloadKeys.MODEL)).hasMessageContaining("is not one of");
        assertThatThrownBy(() -> KeyGroup.top().include(List.of(SideKeys.MODEL, WorkloadKeys.MODEL)))
                .hasMessageContaining("declared twice");
    }

    @Test
    void aCheckHasItsOwnDefaultsUnlessAFlagIsGiven() {
        Settings settings = Settings.of(null);
        settings.override(JobKeys.CANDIDATE.at(SideKeys.URL), "--url", "localhost:1");
        settings.override(WorkloadKeys.CONCURRENCY, "--concurrency", 2);
        TrialSpec spec = CheckSpecReader.read(settings, Map.of(), DatasetSources.UNREAD, 1, null);
        assertThat(spec.workload().traffic()).isEqualTo(Traffic.closed(24, 2));
        assertThat(spec.workload().prompts().outputTokens()).isEqualTo(32);
        assertThat(spec.workload().warmup()).isZero();
        assertThat(spec.checks().riders()).isZero();
        assertThat(spec.checks().suites()).extracting(Suite::name).containsExactly("protocol", "quality");
    }
}
