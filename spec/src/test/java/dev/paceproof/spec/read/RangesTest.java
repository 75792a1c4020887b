package dev.paceproof.spec.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RangesTest {
    @Property(seed = "1", tries = 300)
    void aRangeRisesFromOneEndToTheOther(
            @ForAll @IntRange(min = 0, max = 100_000) int low, @ForAll @IntRange(min = 1, max = 100_000) int width) {
        List<Integer> values =
                Ranges.values(Value.ofFlag("range", low + ".." + (low + width)), Optional.empty()).stream()
                        .map(value -> Integer.valueOf(value.text()))
                        .toList();
        assertThat(values).startsWith(low).endsWith(low + width).isSorted().doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"8..1", "4", "a..b", "1..2..3", ""})
    void anyOtherTextIsRefusedByName(String text) {
        assertThatThrownBy(() -> Ranges.values(Value.ofFlag("range", text), Optional.empty()))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("range");
    }
}
