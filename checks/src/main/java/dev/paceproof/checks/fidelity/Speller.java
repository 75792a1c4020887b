package dev.paceproof.checks.fidelity;

import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.trial.AnswerDetails;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds an answer's text to what all its ids spell. A parser may drop marks with the white space around them, a stop string
 * with what follows it, the start of a character or a mark at which the answer was cut, and the markup of a tool call.
 */
final class Speller {
    private static final char BROKEN = '\uFFFD';

    /** Some tokenizers close up these spaces in a whole text, and not in a stream. */
    private static final Pattern TIDIED_SPACE = Pattern.compile(" +(?=[.,!?']|n't)|(?<=') +");

    /** What stands between two marks to name a channel. */
    private static final Pattern HEADER = Pattern.compile("analysis|final|assistant|commentary(?: to=\\S+)?");

    private static final Pattern CALL_OPENING =
            Pattern.compile("(?i)\\s*(?:[{\\[]|<\\S{0,16}(?:tool|call|func|python|channel))");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}\\uFFFD]+");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|[nrt])");
    private static final int SHOWN_CHARS = 24;

    private final Question question;
    private final RequestRecord answer;
    private final String spelt;
    private final String text;
    private final List<String> marks;
    private final Pattern gap;
    private int speltAt;
    private int textAt;

    /** The marks are those of the answer's tokens that may be left out of its text. */
    Speller(Question question, RequestRecord answer, String spelt, Set<String> droppable) {
        this.question = question;
        this.answer = answer;
        this.spelt = tidied(spelt);
        this.text = tidied(prose(answer));
        this.marks = Stream.concat(droppable.stream(), MarkPair.all())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        this.gap = Pattern.compile(marks.stream().map(Pattern::quote).collect(Collectors.joining("|")));
    }

    /** Reasoning and content in the order that they came. */
    private static String prose(RequestRecord answer) {
        StringBuilder prose = new StringBuilder();
        int reasoningAt = 0;
        int contentAt = 0;
        Chunks chunks = answer.chunks();
        for (int i = 0; i < chunks.count(); i++) {
            int chars = chunks.chars()[i];
            if (chunks.channels().charAt(i) == Chunks.REASONING) {
                int end = Math.min(reasoningAt + chars, answer.reasoning().length());
                prose.append(answer.reasoning(), reasoningAt, end);
                reasoningAt = end;
            } else if (chunks.channels().charAt(i) == Chunks.CONTENT) {
                int end = Math.min(contentAt + chars, answer.text().length());
                prose.append(answer.text(), contentAt, end);
                contentAt = end;
            }
        }
        return prose + answer.reasoning().substring(reasoningAt) + answer.text().substring(contentAt);
    }

    private static String tidied(String text) {
        return TIDIED_SPACE.matcher(text).replaceAll("");
    }

    /**
     * Nothing where the text is right.
     *
     * @param markup the words that the baseline's parser dropped from its own tool calls; null where it made none
     */
    Optional<AnswerDetails.Misspelling> misspelling(@Nullable Set<String> markup) {
        if (matches(/* withHeaders= */ true, markup) || matches(/* withHeaders= */ false, markup)) {
            return Optional.empty();
        }
        boolean brokenCharacter = answer.toolCalls().isEmpty()
                ? textAt < text.length() && text.charAt(textAt) == BROKEN
                : (text + answer.toolCalls()).indexOf(BROKEN) >= 0 && spelt.indexOf(BROKEN) < 0;
        return Optional.of(new AnswerDetails.Misspelling(
                around(spelt, speltAt), around(text + answer.toolCalls(), textAt), brokenCharacter));
    }

    /** The words of the ids, after the text has ended, that the tool calls lack. A word that the text happens to have too is still one. */
    Set<String> droppedWords() {
        List<String> kept = words(text.substring(textAt) + " " + answer.toolCalls())
                .collect(Collectors.toCollection(ArrayList::new));
        return words(gap.matcher(spelt.substring(speltAt)).replaceAll(" "))
                .filter(word -> !kept.remove(word))
                .collect(Collectors.toSet());
    }

    private boolean matches(boolean withHeaders, @Nullable Set<String> markup) {
        speltAt = 0;
        textAt = 0;
        Matcher mark = gap.matcher(spelt);
        boolean whole = true;
        for (int from = 0; whole && from < spelt.length(); ) {
            boolean found = mark.find(from);
            String stretch = spelt.substring(from, found ? mark.start() : spelt.length());
            if (!stretch.isBlank()
                    && (withHeaders
                            || !found
                            || from == 0
                            || !HEADER.matcher(stretch.strip()).matches())) {
                skipGap();
                int start = from + stretch.length() - stretch.stripLeading().length();
                whole = follow(start, start + stretch.strip().length());
            }
            from = found ? mark.end() : spelt.length();
        }
        String textLeft = gap.matcher(text.substring(textAt)).replaceAll("");
        if (!answer.toolCalls().isEmpty()) {
            return callsMatch(textLeft, markup);
        }
        return textLeft.replace(BROKEN, ' ').isBlank()
                && (whole || (textLeft.indexOf(BROKEN) < 0 && mayBeHeldBack(spelt.substring(speltAt))));
    }

    private void skipGap() {
        Matcher mark = gap.matcher(text);
        while (textAt < text.length()) {
            if (Character.isWhitespace(text.charAt(textAt))) {
                textAt++;
            } else if (mark.region(textAt, text.length()).lookingAt()) {
                textAt = mark.end();
            } else {
                return;
            }
        }
    }

    /** Whether the text has all of this stretch of the spelling. Either way, both places end up after what matched. */
    private boolean follow(int start, int end) {
        for (int at = start; at < end; speltAt = at) {
            if (spelt.charAt(at) == BROKEN) {
                at = followBrokenBytes(at, end);
            } else if (textAt < text.length() && text.charAt(textAt) == spelt.charAt(at)) {
                at++;
                textAt++;
            } else {
                return false;
            }
        }
        return true;
    }

    /** Decoders differ in how many replacements bad bytes get, and some replace the good characters beside them too. */
    private int followBrokenBytes(int start, int end) {
        int after = start;
        while (after < end && spelt.charAt(after) == BROKEN) {
            after++;
        }
        int spare = after - start - 1;
        while (textAt < text.length()) {
            char next = text.charAt(textAt);
            if (next != BROKEN && (next < 128 || spare-- <= 0 || (after < end && next == spelt.charAt(after)))) {
                break;
            }
            textAt++;
        }
        return after;
    }

    private boolean mayBeHeldBack(String rest) {
        List<String> stops = question.stops().stream().map(Speller::tidied).toList();
        if (stops.stream()
                .anyMatch(stop -> text.endsWith(stop)
                        || (rest.contains(stop)
                                && gap.matcher(rest.substring(0, rest.indexOf(stop)))
                                        .replaceAll("")
                                        .isBlank()))) {
            return true;
        }
        String bare = gap.matcher(rest).replaceAll("").strip();
        return Stream.concat(stops.stream(), marks.stream())
                        .anyMatch(unfinished -> unfinished.strip().startsWith(bare))
                || (question.offersTools()
                        && wasCut()
                        && CALL_OPENING.matcher(rest).lookingAt());
    }

    /** A parser writes the arguments anew, so only their words can be compared. */
    private boolean callsMatch(String textLeft, @Nullable Set<String> markup) {
        String rest = plain(spelt.substring(speltAt));
        // A name runs into its arguments, and a number may gain a decimal zero.
        if (!words(textLeft + " " + answer.toolCalls())
                .allMatch(word -> rest.contains(word) || word.equals("0") || word.equals("null"))) {
            return false;
        }
        // Some models make up an id for each call, so the number of words counts, and not which they are.
        return markup == null || wasCut() || droppedWords().size() <= markup.size();
    }

    private boolean wasCut() {
        return "length".equals(answer.finishReason()) || answer.outputTokens() >= answer.maxTokens();
    }

    private static Stream<String> words(String text) {
        return WORD.matcher(plain(text)).results().map(MatchResult::group);
    }

    private static String plain(String json) {
        return ESCAPE.matcher(json)
                .replaceAll(escape -> escape.group(1) == null
                        ? " "
                        : Matcher.quoteReplacement(Character.toString((char) Integer.parseInt(escape.group(1), 16))))
                .toLowerCase(Locale.ROOT);
    }

    static String around(String text, int at) {
        int middle = text.codePointCount(0, Math.min(at, text.length()));
        int[] shown = text.codePoints()
                .skip(Math.max(0, middle - SHOWN_CHARS))
                .limit(2 * SHOWN_CHARS)
                .toArray();
        return new String(shown, 0, shown.length);
    }
}
