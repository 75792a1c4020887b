package dev.paceproof.campaign.gates;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.source.Tree;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.spec.read.Globs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The same checks for a submission and for {@code preflight}. Each throws the first reason that it finds. */
public record PatchGates(CampaignRules rules) {
    private static final long MAX_TOUCHED_BYTES = 128 << 20;

    /** The paths are sorted, and include both ends of each rename. */
    public record Passed(List<String> files, String fingerprint) {}

    public static String hash(byte[] patch) {
        return Commitment.hashOf(patch);
    }

    public void checkSize(long bytes) throws Rejection {
        if (bytes > rules.maxPatchBytes()) {
            throw new Rejection(
                    Reason.TOO_LARGE,
                    "The patch has " + Format.count(bytes) + " bytes, and the limit is "
                            + Format.count((long) rules.maxPatchBytes()) + ".");
        }
    }

    public static List<String> files(List<Tree.Change> changes) {
        return changes.stream()
                .flatMap(change -> Stream.of(change.oldPath(), change.path()))
                .distinct()
                .sorted()
                .toList();
    }

    /** Judges what an applied patch really changed. */
    public Passed checkChanges(Tree patched) throws Rejection, IOException, InterruptedException {
        List<Tree.Change> changes = patched.changes();
        for (Tree.Change change : changes) {
            checkKind(change);
        }
        List<String> files = files(changes);
        checkPaths(Stream.concat(files.stream(), patched.drawnFrom().stream()).toList());
        if (patched.bytes(changes) > MAX_TOUCHED_BYTES) {
            throw new Rejection(
                    Reason.TOO_LARGE,
                    "The files that the patch touches are past the limit of 128 MiB, before and after together.");
        }
        Map<String, String> contents = patched.contents(changes);
        for (Tree.Change change : changes) {
            if (Stream.of(change.oldBlob(), change.blob())
                    .anyMatch(blob -> contents.getOrDefault(blob, "").indexOf(0) >= 0)) {
                throw new Rejection(Reason.BINARY, Format.quoted(change.path()) + " is a binary file.");
            }
        }
        if (rules.scan()) {
            scan(changes, contents);
        }
        return new Passed(files, PatchFingerprint.of(changes, contents));
    }

    private static void checkKind(Tree.Change change) throws Rejection {
        List<String> modes = List.of(change.oldMode(), change.mode());
        String path = Format.quoted(change.path());
        if (modes.contains("120000")) {
            throw new Rejection(Reason.SYMLINK, path + " is a symbolic link.");
        }
        if (modes.contains("160000") || change.path().equals(".gitmodules")) {
            throw new Rejection(Reason.SUBMODULE, path + " is a submodule, or declares them.");
        }
        if (!modes.contains(Tree.Change.ABSENT) && !change.oldMode().equals(change.mode())) {
            throw new Rejection(
                    Reason.MODE_CHANGE,
                    "The patch changes the mode of " + path + ". Make it with `git -c core.fileMode=false diff`.");
        }
    }

    /** Denial ignores letter case, as some file systems do. */
    private void checkPaths(List<String> paths) throws Rejection {
        for (String path : paths) {
            if (path.matches("(?is)(.*/)?(\\.git|\\.\\.)(/.*)?|.*[\\p{Cntrl}\\\\\\uFFFD].*")) {
                throw new Rejection(
                        Reason.UNSAFE_PATH, Format.quoted(path) + " enters .git, or has a character that no path may.");
            }
            for (String glob : rules.deny()) {
                if (Globs.matches(glob.toLowerCase(Locale.ROOT), path.toLowerCase(Locale.ROOT))) {
                    throw new Rejection(Reason.PATH_DENIED, Format.quoted(path) + " is denied by " + glob + ".");
                }
            }
        }
        for (String path : paths) {
            if (rules.allow().stream().noneMatch(glob -> Globs.matches(glob, path))) {
                throw new Rejection(
                        Reason.PATH_NOT_ALLOWED,
                        Format.quoted(path) + " is not among the allowed paths: " + String.join(", ", rules.allow())
                                + ".");
            }
        }
    }

    private static void scan(List<Tree.Change> changes, Map<String, String> contents) throws Rejection {
        UnaryOperator<String> text =
                blob -> new String(contents.getOrDefault(blob, "").getBytes(StandardCharsets.ISO_8859_1), UTF_8);
        for (Tree.Change change : changes) {
            List<HiddenCodeScan.Finding> found =
                    HiddenCodeScan.of(change.path(), text.apply(change.oldBlob()), text.apply(change.blob()));
            if (!found.isEmpty()) {
                throw new Rejection(
                        Reason.HIDDEN_CODE,
                        Format.quoted(change.path()) + " at line "
                                + found.getFirst().line() + " may hide code: "
                                + found.getFirst().reason() + ".");
            }
        }
    }
}
