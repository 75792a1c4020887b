package dev.paceproof.dialects.spi;

import java.util.List;

/**
 * A flag that {@code tune} varies when it is given no factors.
 *
 * @param values empty for a flag that takes none
 * @param lossy whether it changes the output by more than rounding does
 */
public record Knob(String flag, List<String> values, boolean lossy) {
    /** The values are separated by spaces. */
    public static Knob of(String flag, String values) {
        return new Knob(flag, values.isEmpty() ? List.of() : List.of(values.split(" ", -1)), false);
    }

    public Knob asLossy() {
        return new Knob(flag, values, true);
    }
}
