package dev.paceproof.dialects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.dialects.spi.Detected;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.evidence.requests.FirstReleaseTraits;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DialectsTest {
    static List<EngineDialect> dialects() {
        return Dialects.ALL;
    }

    @ParameterizedTest
    @MethodSource("dialects")
    void everyDialectIsHeldToTheContract(EngineDialect dialect) throws ClassNotFoundException {
        assertThat(Class.forName(dialect.getClass().getName() + "Test")).hasSuperclass(DialectContract.class);
    }

    @Test
    void noTwoDialectsShareANameACounterOrACacheVariable() {
        assertThat(Dialects.ALL.stream().map(EngineDialect::name)).doesNotHaveDuplicates();
        assertThat(Dialects.ALL.stream().flatMap(dialect -> dialect.traits().counters().values().stream()))
                .doesNotHaveDuplicates();
        assertThat(Dialects.ALL.stream().flatMap(dialect -> dialect.compileCacheFolders().keySet().stream()))
                .doesNotHaveDuplicates();
    }

    /** When a dialect learns something new, take it off this list. The table stays as it is. */
    @ParameterizedTest
    @ValueSource(strings = {"vllm", "llama_cpp", "ollama", "openai"})
    void newEvidenceHasTheTraitsThatOldEvidenceIsGiven(String name) {
        assertThat(Dialects.ALL)
                .filteredOn(dialect -> dialect.name().equals(name))
                .singleElement()
                .extracting(EngineDialect::traits)
                .isEqualTo(FirstReleaseTraits.of(name));
    }

    @ParameterizedTest
    @CsvSource({
        "0.10.1, false",
        "v0.9.12rc1, false",
        "0.10.2, true",
        "1.0.0, true",
        "0.0.0, true",
        "dev, true",
        ", true"
    })
    void aVersionThatSaysNothingCountsAsNew(@Nullable String version, boolean recent) {
        assertThat(new Detected(version, null, false).atLeast(0, 10, 2)).isEqualTo(recent);
    }
}
