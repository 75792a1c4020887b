package dev.paceproof.spec.read;

import dev.paceproof.spec.input.Value;
import java.util.BitSet;
import java.util.List;

/**
 * Patterns over the paths of a tree, from its root. A star and a question mark stay within one name, two stars cross
 * folders, and a pattern that matches a folder matches all that is in it.
 */
public final class Globs {
    private static final int MOST = 256;

    private Globs() {}

    static List<String> read(Value list) {
        if (list.items().size() > MOST) {
            throw list.error("lists more than " + MOST + " patterns. Join some.");
        }
        return list.items().stream()
                .map(value -> {
                    String glob = value.text().strip().replaceAll("^(\\.?/)+|/+$", "");
                    if (glob.isEmpty() || glob.length() > 255 || glob.matches("(?s)!.*|.*[\\[\\]{}\\\\].*")) {
                        throw value.error(
                                "must be a pattern such as src/** or **/*.py, whose only wildcards are *, ** and ?.");
                    }
                    return glob;
                })
                .toList();
    }

    public static boolean matches(String glob, String path) {
        return matches(List.of(glob.split("/", -1)), List.of(path.split("/", -1)));
    }

    /** By a set of positions and not by backtracking, since the path is a submitter's. */
    private static boolean matches(List<String> glob, List<String> names) {
        BitSet reached = new BitSet();
        reached.set(0);
        for (String part : glob) {
            BitSet next = new BitSet();
            if (part.equals("**") && !reached.isEmpty()) {
                next.set(reached.nextSetBit(0), names.size() + 1);
            } else {
                reached.stream()
                        .filter(at -> at < names.size() && matchesName(part, names.get(at)))
                        .forEach(at -> next.set(at + 1));
            }
            reached = next;
        }
        return !reached.isEmpty();
    }

    private static boolean matchesName(String part, String name) {
        int inPart = 0;
        int inName = 0;
        int star = -1;
        int afterStar = 0;
        while (inName < name.length()) {
            if (inPart < part.length() && part.charAt(inPart) == '*') {
                star = inPart++;
                afterStar = inName;
            } else if (inPart < part.length()
                    && (part.charAt(inPart) == '?' || part.charAt(inPart) == name.charAt(inName))) {
                inPart++;
                inName++;
            } else if (star >= 0) {
                inPart = star + 1;
                inName = ++afterStar;
            } else {
                return false;
            }
        }
        return part.substring(inPart).chars().allMatch(c -> c == '*');
    }
}
