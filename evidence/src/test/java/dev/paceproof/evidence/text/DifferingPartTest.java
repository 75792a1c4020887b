package dev.paceproof.evidence.text;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DifferingPartTest {
    @Test
    void twoLongPathsAndTwoJsonSettingsShowWhatDiffers() {
        String deep = "/a/long/folder".repeat(12);
        assertThat(DifferingPart.of(deep + "/old" + deep, deep + "/new" + deep, 70))
                .contains("/old/")
                .hasSizeLessThan(75);
        String json = "--config '{\"model\": \"" + deep + "\", \"tokens\": %d}'";
        assertThat(DifferingPart.of(json.formatted(3), json.formatted(5), 70)).isEqualTo("--config '{…,\"tokens\":3}'");
    }

    @Property(seed = "1", tries = 300)
    void textsThatDifferNeverLookAlike(
            @ForAll String before, @ForAll String one, @ForAll String other, @ForAll String after) {
        String first = before + one + after;
        String second = before + other + after;
        assertThat(DifferingPart.of(first, second, 50).equals(DifferingPart.of(second, first, 50)))
                .isEqualTo(one.equals(other));
    }
}
