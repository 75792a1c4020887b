package dev.paceproof.campaign.gates;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Looks in a patch's added lines for code that a reviewer could not read. It knows a few common ways to hide code, and so
 * deters, but cannot stop someone who has read it: the sandbox and the gates on output do that.
 */
final class HiddenCodeScan {
    /** The line counts from 1, in the patched file. The reason quotes none of it, since a patch is private. */
    record Finding(int line, String reason) {}

    private static final int LONGEST_RUN = 256;
    private static final int MOST_WRAPPED_LINES = 4;

    /** A call that is spread over several lines is read as one, up to this many. */
    private static final int LINES_OF_A_CALL = 6;

    private static final Pattern INVISIBLE = Pattern.compile(
            "[\\p{Cf}\\p{Cc}\\p{Zl}\\p{Zp}\\u034f\\u115f\\u1160\\u3164\\uffa0\\ufe00-\\ufe0f\\x{e0100}-\\x{e01ef}&&[^\\t\\f\\e]]");
    private static final Pattern EMOJI = Pattern.compile(
            "(?:[\\p{IsExtended_Pictographic}\\p{IsEmoji_Modifier}]|[\\d#*](?=\\ufe0f\\u20e3))[\\ufe0e\\ufe0f]?(?:\\u200d(?=\\p{IsExtended_Pictographic}))?");

    /** Other scripts that have letters shaped like Latin ones, and the Greek letters that are not the usual symbols of a formula. */
    private static final String ALIKE =
            "[\\p{IsCyrillic}\\p{IsArmenian}\\p{IsCherokee}\\u0391\\u0392\\u0395\\u0396\\u0397\\u0399\\u039a\\u039c\\u039d\\u039f\\u03a1\\u03a4\\u03a5\\u03a7\\u03b9\\u03bd\\u03bf\\u03c5\\u03f2\\u03f3\\u0251\\u0261]";

    private static final Pattern MIXED_SCRIPTS =
            Pattern.compile("(?<!\\\\)[A-Za-z]" + ALIKE + "|" + ALIKE + "[A-Za-z]");

    /** Python reads full-width and mathematical letters in a name as the plain ones. */
    private static final String STYLED = "[\\uff21-\\uff3a\\uff41-\\uff5a\\x{1d400}-\\x{1d6a3}]";

    private static final Pattern STYLED_NAME =
            Pattern.compile("[A-Za-z_]" + STYLED + "|" + STYLED + "(?:[A-Za-z_]|" + STYLED + ")");

    private static final Pattern RUN = Pattern.compile("[A-Za-z0-9+/_-]{60,}+");
    private static final Pattern ESCAPES = Pattern.compile("(?:\\\\x\\p{XDigit}{2}){" + LONGEST_RUN / 4 + "}");

    private static final Pattern DECODER = Pattern.compile(
            "(?:[ab](?:16|32|64|85)_?decode|decodebytes|unhexlify|fromhex|a2b_\\w+|\\bdecompress|codecs\\.decode|marshal\\.loads|\\batob|\\bchr)\\s*\\(|map\\(\\s*chr\\b|\\[::-1]");
    private static final Pattern RUNNER = Pattern.compile(
            "(?:(?<![.\\w])(?<!def )(?:exec|eval|compile|__import__|system|popen|FunctionType)|builtins\\w*\\.(?:exec|eval)|\\bos\\.(?:system|popen|exec\\w+)|\\bsubprocess\\.\\w+|types\\.FunctionType|import_module)\\s*\\(");
    private static final Pattern ASSIGNED =
            Pattern.compile("^\\s*+(?:[\\w*]++\\s++){0,3}\\*?(\\w++)\\s*+(?::[^=]*+)?=(?!=)");
    private static final Pattern WORD = Pattern.compile("(?<![.\\w])\\w++");
    private static final Pattern SHELL_DECODER =
            Pattern.compile("\\b(?:base(?:32|64)|openssl \\w+)[\\w -]{0,30} -(?:[dD]|-decode)\\b|\\bxxd -r");
    private static final Pattern SHELL_RUNNER =
            Pattern.compile("\\|\\s*+(?:(?:ba|da|z)?sh|python[\\d.]*|perl)\\b|\\b(?:eval|source|(?:ba)?sh -c) ");

    private final String path;
    private final List<String> lines;
    private final Set<String> decodedNames = new HashSet<>();
    private int wrappedLines;

    private HiddenCodeScan(String path, String content) {
        this.path = path;
        lines = lines(content);
    }

    /** A line counts as added when the file had no such line before. */
    static List<Finding> of(String path, String before, String after) {
        Set<String> old = new HashSet<>(lines(before));
        HiddenCodeScan scan = new HiddenCodeScan(path, after);
        List<Finding> findings = new ArrayList<>();
        for (int index = 0; index < scan.lines.size(); index++) {
            int line = index + 1;
            if (!old.contains(scan.lines.get(index))) {
                scan.fault(index).ifPresent(reason -> findings.add(new Finding(line, reason)));
            }
        }
        return findings;
    }

    /** A lone carriage return stays in its line: a diff shows it there, and Python starts a new one. */
    private static List<String> lines(String content) {
        return List.of(content.replaceFirst("^\\ufeff", "").split("\r?\n", -1));
    }

    private Optional<String> fault(int index) {
        String line = lines.get(index);
        Matcher invisible = INVISIBLE.matcher(EMOJI.matcher(line).replaceAll(""));
        if (invisible.find()) {
            return Optional.of("it has the invisible or bidirectional character U+%04X. Write it as an escape"
                    .formatted(invisible.group().codePointAt(0)));
        }
        String code = StrippedSource.of(path, line);
        if (MIXED_SCRIPTS.matcher(code).find() || STYLED_NAME.matcher(code).find()) {
            return Optional.of("a word in it has a letter that only looks like a Latin one. Type the word again");
        }
        if (hasLongRun(line)) {
            return Optional.of("it has a long run of encoded data. Write the data as numbers or as plain text");
        }
        return runsDecoded(index, code)
                ? Optional.of("it decodes data and runs it. Write that code out")
                : Optional.empty();
    }

    private boolean hasLongRun(String line) {
        List<String> runs = RUN.matcher(line)
                .results()
                .map(MatchResult::group)
                .filter(HiddenCodeScan::looksEncoded)
                .toList();
        // A list of hashes has one short run of hex digits on each line.
        boolean wrapped = runs.size() == 1
                && line.strip().length() - runs.getFirst().length() <= 4
                && !runs.getFirst().matches("\\p{XDigit}++");
        wrappedLines = wrapped ? wrappedLines + 1 : 0;
        return wrappedLines == MOST_WRAPPED_LINES + 1
                || runs.stream().anyMatch(run -> run.length() >= LONGEST_RUN)
                || ESCAPES.matcher(line).find();
    }

    /** The long names of generated kernels have many underscores, and a rule or a table of zeros has few different characters. */
    private static boolean looksEncoded(String run) {
        return run.chars().distinct().count() >= 10
                && run.chars().filter(c -> c == '_' || c == '-' || c == '/').count() * 14 < run.length()
                && run.chars().anyMatch(Character::isDigit);
    }

    private boolean runsDecoded(int index, String code) {
        Matcher runner = RUNNER.matcher(code);
        if (runner.find()) {
            return holdsDecoded(statement(index, code.substring(runner.end() - 1)));
        }
        Matcher assigned = ASSIGNED.matcher(code);
        if (assigned.find() && holdsDecoded(statement(index, code.substring(assigned.end())))) {
            decodedNames.add(assigned.group(1));
        }
        return SHELL_DECODER.matcher(code).find() && SHELL_RUNNER.matcher(code).find();
    }

    private boolean holdsDecoded(String code) {
        return DECODER.matcher(code).find()
                || (!decodedNames.isEmpty()
                        && WORD.matcher(code).results().anyMatch(word -> decodedNames.contains(word.group())));
    }

    /** The code given, with the lines that close its parentheses. */
    private String statement(int index, String start) {
        StringBuilder text = new StringBuilder(start);
        for (int next = index + 1;
                next < Math.min(lines.size(), index + LINES_OF_A_CALL)
                        && text.chars()
                                        .map(c -> c == '(' ? 1 : c == ')' ? -1 : 0)
                                        .sum()
                                > 0;
                next++) {
            text.append(StrippedSource.of(path, lines.get(next)));
        }
        return text.toString();
    }
}
