package dev.paceproof.evidence.trial;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.BitSet;

/** An answer's margins. Nearly all of a sound answer's are zero, and those take one bit each. In a file it is a plain list. */
public final class PackedMargins {
    private final int count;
    private final BitSet nonZero = new BitSet();
    private final double[] values;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    PackedMargins(double[] margins) {
        count = margins.length;
        for (int i = 0; i < count; i++) {
            // By its bits, so that a negative zero comes back as one.
            nonZero.set(i, Double.doubleToRawLongBits(margins[i]) != 0);
        }
        values = nonZero.stream().mapToDouble(i -> margins[i]).toArray();
    }

    @JsonValue
    double[] unpacked() {
        double[] margins = new double[count];
        int next = 0;
        for (int i = nonZero.nextSetBit(0); i >= 0; i = nonZero.nextSetBit(i + 1)) {
            margins[i] = values[next++];
        }
        return margins;
    }
}
