package dev.paceproof.engine.identity;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.text.Sha256;
import java.util.List;

/** Hashes a list of texts. Each is preceded by its length, so that no two lists share their bytes. */
final class ListHash {
    private ListHash() {}

    static String of(List<String> parts) {
        return Sha256.of(parts.stream().map(part -> part.length() + ":" + part).collect(joining()));
    }
}
