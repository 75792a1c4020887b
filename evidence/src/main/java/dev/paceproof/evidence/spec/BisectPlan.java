package dev.paceproof.evidence.spec;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A search for the version that made an engine slower or wrong.
 *
 * @param versions in order, from the good end to the bad one. Each is named by its label, or its commit's full hash
 */
public record BisectPlan(List<Side> versions) implements SearchPlan {
    public static final int MOST_VERSIONS = 4096;

    public int indexOf(String label) {
        return IntStream.range(0, versions.size())
                .filter(i -> label(i).equals(label))
                .findFirst()
                .orElseThrow();
    }

    public String label(int index) {
        return versions.get(index).name();
    }

    @Override
    public Side side(String label, Map<String, String> levels) {
        return versions.get(indexOf(label));
    }

    @Override
    public List<Side> sides() {
        return versions;
    }

    @Override
    public BisectPlan withEachSide(UnaryOperator<Side> change) {
        return new BisectPlan(versions.stream().map(change).toList());
    }
}
