package dev.paceproof.campaign.gates;

import dev.paceproof.engine.source.Tree;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Sha256;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A hash that a patch shares with its copies. The commit is pinned, so it hashes the code that the patch leaves in each file, and nothing
 * of the diff itself: not its format, context or hunk positions. A file in which only comments changed does not count.
 */
final class PatchFingerprint {
    private PatchFingerprint() {}

    static String of(List<Tree.Change> changes, Map<String, String> contents) {
        SortedMap<String, String> changed = new TreeMap<>();
        for (Tree.Change change : changes) {
            String before = StrippedSource.of(change.oldPath(), contents.getOrDefault(change.oldBlob(), ""));
            String after = StrippedSource.of(change.path(), contents.getOrDefault(change.blob(), ""));
            boolean moved = !change.oldPath().equals(change.path());
            if (moved && !before.isEmpty()) {
                changed.put(change.oldPath(), Sha256.of(""));
            }
            if (!after.equals(moved ? "" : before)) {
                changed.put(change.path(), Sha256.of(after));
            }
        }
        return "sha256:" + Sha256.of(Json.MAPPER.writeValueAsString(changed));
    }
}
