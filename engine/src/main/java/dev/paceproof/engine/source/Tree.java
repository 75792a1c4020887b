package dev.paceproof.engine.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A commit's files, on which a patch can be tried. It lives in a scratch index, so nothing that a patch names is ever opened. */
public final class Tree implements AutoCloseable {
    private static final Pattern UNSAFE = Pattern.compile("invalid path|beyond a symbolic link");
    private static final Pattern UNREADABLE = Pattern.compile(
            "corrupt patch|No valid patches|unrecognized input|without header|only garbage|lacks filename|bad git-diff|inconsistent");

    /** Modes are git's, such as {@code 100644}. A file that is not there has the mode {@link #ABSENT}. */
    public record Change(String oldPath, String path, String oldMode, String mode, String oldBlob, String blob) {
        public static final String ABSENT = "000000";
    }

    private final Commit commit;
    private final Scratch scratch;
    private final Git git;
    private final Set<String> drawnFrom = new TreeSet<>();

    Tree(Commit commit) throws IOException, InterruptedException {
        this.commit = commit;
        scratch = Scratch.create(commit.home);
        git = commit.git.with(Map.of(
                "GIT_INDEX_FILE",
                scratch.root().resolve("index").toString(),
                "GIT_OBJECT_DIRECTORY",
                scratch.root().resolve("objects").toString()));
        StateFiles.replace(
                scratch.root().resolve("objects/info/alternates"),
                commit.git.folder().resolve("objects") + "\n");
        git.run("read-tree", commit.hash()).required();
    }

    public void apply(byte[] patch) throws Rejection, IOException, InterruptedException {
        for (PatchText part : PatchText.parts(patch)) {
            drawnFrom.addAll(part.sources(apply(part)));
        }
        if (changes().isEmpty()) {
            throw new Rejection(Reason.EMPTY_PATCH, "The patch changes nothing.");
        }
    }

    /** Gives the number of leading folders that its paths had. */
    private int apply(PatchText part) throws Rejection, IOException, InterruptedException {
        String first = "";
        for (int level : part.levels()) {
            for (byte[] text : part.readings()) {
                Git.Result tried =
                        git.run(text, "apply", "--cached", "--whitespace=nowarn", "--unidiff-zero", "-p" + level);
                if (tried.status() == 0) {
                    return level;
                }
                if (tried.err().matches("(?s).*(No space left|unable to (write|create)|Out of memory).*")
                        && Files.getFileStore(scratch.root()).getUsableSpace() < 1 << 26) {
                    tried.required();
                }
                first = first.isEmpty() ? tried.err() : first;
            }
            if (UNSAFE.matcher(first).find()) {
                throw new Rejection(
                        Reason.UNSAFE_PATH, "A path leaves the tree, passes through a link, or enters .git.");
            }
        }
        Matcher unreadable = UNREADABLE.matcher(first);
        if (unreadable.find()) {
            throw new Rejection(
                    Reason.UNREADABLE_PATCH,
                    "The patch cannot be read (git says: " + unreadable.group() + "). Make it again with git diff.");
        }
        String where = first.lines()
                .filter(line -> line.startsWith("error: "))
                .findFirst()
                .orElse("")
                .replaceFirst("^error: ", "");
        throw new Rejection(
                Reason.APPLY_FAILED,
                "The patch does not apply on commit %.12s (%s). Make it against that commit."
                        .formatted(commit.hash(), Format.shortened(where, 300)));
    }

    /** Git's hash of the files as they are now. */
    public String id() throws IOException, InterruptedException {
        return git.run("write-tree").required().text();
    }

    /** What really differs from the commit. */
    public List<Change> changes() throws IOException, InterruptedException {
        byte[] listing = git.run(
                        "diff-index",
                        "--cached",
                        "-z",
                        "--raw",
                        "--no-abbrev",
                        "--find-renames",
                        "--ignore-submodules=none",
                        commit.hash())
                .required()
                .out();
        Iterator<String> fields =
                List.of(new String(listing, UTF_8).split("\0", -1)).iterator();
        List<Change> changes = new ArrayList<>();
        for (String line = fields.next(); !line.isEmpty(); line = fields.next()) {
            String[] raw = line.substring(1).split(" ", -1);
            String oldPath = fields.next();
            changes.add(new Change(
                    oldPath, raw[4].startsWith("R") ? fields.next() : oldPath, raw[0], raw[1], raw[2], raw[3]));
        }
        return changes;
    }

    /** The files that the patch renamed or copied. A copy leaves its source as it was, so no change shows it. */
    public Set<String> drawnFrom() {
        return drawnFrom;
    }

    /** The content of these changes' files, before and after, by blob. One character stands for each byte. */
    public Map<String, String> contents(List<Change> changes) throws IOException, InterruptedException {
        List<String> blobs = changes.stream()
                .flatMap(change -> Stream.of(change.oldBlob(), change.blob()))
                .filter(blob -> !blob.matches("0+"))
                .distinct()
                .toList();
        String all = new String(
                git.run((String.join("\n", blobs) + "\n").getBytes(UTF_8), "cat-file", "--batch=%(objectsize)")
                        .required()
                        .out(),
                StandardCharsets.ISO_8859_1);
        Map<String, String> contents = new HashMap<>();
        int at = 0;
        for (String blob : blobs) {
            int start = all.indexOf('\n', at) + 1;
            int end = start + Integer.parseInt(all.substring(at, start - 1));
            contents.put(blob, all.substring(start, end));
            at = end + 1;
        }
        return contents;
    }

    /** The summed size of these changes' files, before and after. */
    public long bytes(List<Change> changes) throws IOException, InterruptedException {
        String blobs = changes.stream()
                .map(change -> change.oldBlob() + "\n" + change.blob() + "\n")
                .collect(joining());
        return git.run(blobs.getBytes(UTF_8), "cat-file", "--batch-check=%(objectsize)")
                .required()
                .text()
                .lines()
                .filter(line -> line.matches("\\d+"))
                .mapToLong(Long::parseLong)
                .sum();
    }

    /** Makes a folder that this index last filled hold these files. Only those that differ are written, and no other file is touched. */
    public void update(Path folder, Path index) throws IOException, InterruptedException {
        String id = id();
        Files.deleteIfExists(Path.of(index + ".lock"));
        git.with(Map.of(
                        "GIT_WORK_TREE",
                        Files.createDirectories(folder).toString(),
                        "GIT_INDEX_FILE",
                        index.toString()))
                .run("-c", "core.checkStat=minimal", "-c", "core.trustCtime=false", "read-tree", "--reset", "-u", id)
                .required();
    }

    public void checkOut(Path folder) throws IOException, InterruptedException {
        git.with(Map.of("GIT_WORK_TREE", Files.createDirectories(folder).toString()))
                .run("checkout-index", "--all")
                .required();
    }

    @Override
    public void close() {
        scratch.close();
    }
}
