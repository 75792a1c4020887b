package dev.paceproof.spec.input;

import java.util.List;

/** A parsed YAML or JSON value that remembers where it stood. Scalars stay as typed, so {@code 1.10} is not 1.1. */
sealed interface Node {
    /** Such as {@code spec.yaml:12} or {@code --rate}. */
    String origin();

    record Scalar(String origin, String text, boolean quoted) implements Node {}

    record Empty(String origin) implements Node {}

    record Sequence(String origin, List<Node> items) implements Node {}

    /** Repeated keys are kept, so that they can be reported. */
    record Mapping(String origin, List<Entry> entries) implements Node {}

    record Entry(String origin, String key, Node value) {}
}
