package dev.paceproof.engine.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.evidence.patch.Reason;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One diff, as people really make and save them. Git applies it; this works out how to hand it over. One character
 * stands for each byte.
 */
final class PatchText {
    private static final Pattern COMMIT = Pattern.compile("(?md)^(?=From [0-9a-f]{40} Mon Sep 17 00:00:00 2001\\r?$)");
    private static final Pattern HUNK = Pattern.compile("@@ -\\d+(?:,(\\d{1,9}))? \\+\\d+(?:,(\\d{1,9}))? @@");
    private static final Pattern SOURCE = Pattern.compile("(?sd)(?:rename from|rename old|copy from) (.+)");
    private static final int MAX_COMMITS = 200;
    private static final int MAX_FILES = 2000;
    private static final int DEEPEST = 12;

    private final List<String> lines;

    /** The numbers of the lines that are no part of a hunk. */
    private final List<Integer> headers = new ArrayList<>();

    private PatchText(String text) {
        lines = List.of((text.endsWith("\n") ? text.substring(0, text.length() - 1) : text).split("\n", -1));
        int old = 0;
        int changed = 0;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (old > 0 || changed > 0) {
                old -= line.startsWith("+") || line.startsWith("\\") ? 0 : 1;
                changed -= line.startsWith("-") || line.startsWith("\\") ? 0 : 1;
                continue;
            }
            headers.add(i);
            Matcher hunk = HUNK.matcher(line);
            if (hunk.lookingAt()) {
                old = Integer.parseInt(requireNonNullElse(hunk.group(1), "1"));
                changed = Integer.parseInt(requireNonNullElse(hunk.group(2), "1"));
            }
        }
    }

    /** One for each commit of a series. */
    static List<PatchText> parts(byte[] patch) throws Rejection {
        String text = decoded(patch);
        if (text.isBlank()) {
            throw new Rejection(
                    Reason.EMPTY_PATCH,
                    "The patch is empty. New files need `git add` before `git diff HEAD` shows them.");
        }
        List<PatchText> parts = COMMIT.splitAsStream(text).map(PatchText::new).toList();
        if (parts.stream()
                .flatMap(PatchText::headerLines)
                .anyMatch(line -> line.matches("(?s)GIT binary patch|Binary files .* differ"))) {
            throw new Rejection(Reason.BINARY, "The patch changes a binary file.");
        }
        List<PatchText> diffs = parts.stream().filter(part -> part.files() > 0).toList();
        if (diffs.isEmpty()) {
            throw new Rejection(
                    Reason.UNREADABLE_PATCH,
                    "The file holds no diff. Make one with git diff, git format-patch or diff -ruN, without colour.");
        }
        if (diffs.size() > MAX_COMMITS
                || diffs.stream().mapToLong(PatchText::files).sum() > MAX_FILES) {
            throw new Rejection(
                    Reason.TOO_LARGE,
                    "The patch is past the limit of " + MAX_COMMITS + " commits or " + MAX_FILES + " files.");
        }
        return diffs;
    }

    /** PowerShell saves a command's output as UTF-16. */
    private static String decoded(byte[] patch) {
        String raw = new String(patch, ISO_8859_1);
        if (raw.startsWith("\u00ff\u00fe") || raw.startsWith("\u00fe\u00ff")) {
            return new String(new String(patch, StandardCharsets.UTF_16).getBytes(UTF_8), ISO_8859_1);
        }
        return raw.startsWith("\u00ef\u00bb\u00bf") ? raw.substring(3) : raw;
    }

    private Stream<String> headerLines() {
        return headers.stream().map(lines::get).map(PatchText::withoutReturn);
    }

    private static String withoutReturn(String line) {
        return line.endsWith("\r") ? line.substring(0, line.length() - 1) : line;
    }

    private List<String> after(String start) {
        return headerLines()
                .filter(line -> line.startsWith(start))
                .map(line -> line.substring(start.length()))
                .toList();
    }

    private long files() {
        return Math.max(after("diff --git ").size(), after("+++ ").size());
    }

    /** A patch that was saved with CRLF throughout does not show whether its files have those too, so both are tried. */
    List<byte[]> readings() {
        List<String> cleanHeaders = new ArrayList<>(lines);
        headers.forEach(i -> cleanHeaders.set(i, withoutReturn(lines.get(i))));
        boolean converted =
                headers.stream().map(lines::get).anyMatch(line -> line.matches("(?s)(diff --git|\\+\\+\\+) .*\r"));
        return (converted
                        ? Stream.of(lines.stream().map(PatchText::withoutReturn).toList(), cleanHeaders)
                        : Stream.of(lines))
                .map(each -> (String.join("\n", each) + "\n").getBytes(ISO_8859_1))
                .toList();
    }

    /** How many leading folders to take off its paths, likeliest first. A new file applies at any level, so git's headers allow no second try. */
    List<Integer> levels() {
        List<String> pairs = after("diff --git ");
        if (!pairs.isEmpty()) {
            String pair = pairs.getFirst();
            int half = pair.length() / 2;
            boolean bare = pair.substring(0, half).equals(pair.substring(Math.min(pair.length(), half + 1)))
                    || Stream.of("rename from ", "copy from ")
                            .flatMap(start -> after(start).stream())
                            .anyMatch(from -> pair.startsWith(from + " "));
            return List.of(bare ? 0 : 1);
        }
        List<String> olds = after("--- ");
        List<String> news = after("+++ ");
        int likeliest = IntStream.range(0, Math.min(olds.size(), news.size()))
                .filter(i ->
                        !olds.get(i).startsWith("/dev/null") && !news.get(i).startsWith("/dev/null"))
                .map(i -> differingFolders(path(olds.get(i)), path(news.get(i))))
                .findFirst()
                .orElse(
                        Stream.concat(olds.stream(), news.stream()).anyMatch(name -> name.matches("(?s)\"?[ab]/.*"))
                                ? 1
                                : 0);
        return IntStream.rangeClosed(likeliest, likeliest + DEEPEST).boxed().toList();
    }

    private static int differingFolders(String old, String changed) {
        List<String> one = List.of(old.split("/", -1)).reversed();
        List<String> other = List.of(changed.split("/", -1)).reversed();
        int shared = 0;
        while (shared < Math.min(one.size(), other.size()) && one.get(shared).equals(other.get(shared))) {
            shared++;
        }
        return shared == 0 ? 0 : other.size() - shared;
    }

    /** The files that it takes content from. Git reads the old name of one of its own diffs, whether or not a header calls that a copy. */
    List<String> sources(int level) {
        Stream<String> named =
                headerLines().map(SOURCE::matcher).filter(Matcher::matches).map(line -> path(line.group(1)));
        Stream<String> read = after("diff --git ").isEmpty()
                ? Stream.empty()
                : after("--- ").stream()
                        .map(PatchText::path)
                        .filter(path -> !path.equals("/dev/null") && (level == 0 || path.contains("/")))
                        .map(path -> level == 0 ? path : path.substring(path.indexOf('/') + 1));
        return Stream.concat(named, read)
                .map(path -> path.replaceAll("/+", "/"))
                .toList();
    }

    /** Without its time stamp, and without git's quoting. */
    static String path(String field) {
        String bytes = field.split("\t", 2)[0];
        if (bytes.startsWith("\"")) {
            StringBuilder plain = new StringBuilder();
            Matcher piece = Pattern.compile("(?s)\\G(?:\\\\([0-3][0-7]{2})|\\\\(.)|([^\"]))")
                    .matcher(field.substring(1));
            while (piece.find()) {
                int escape = piece.group(2) == null ? -1 : "abtnvfr".indexOf(piece.group(2));
                plain.append(
                        piece.group(1) != null
                                ? (char) Integer.parseInt(piece.group(1), 8)
                                : escape >= 0
                                        ? (char) (7 + escape)
                                        : requireNonNullElse(piece.group(2), piece.group())
                                                .charAt(0));
            }
            bytes = plain.toString();
        }
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }
}
