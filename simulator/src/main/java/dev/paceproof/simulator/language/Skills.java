package dev.paceproof.simulator.language;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The few requests that the toy model can really answer, so that checks have something to pass and to lose. */
public final class Skills {
    /** Starts an answer that calls a tool. The tool's name follows, then a space and its arguments. */
    public static final String TOOL_CALL = "<tool_call>";

    /** Starts a system message that lists the tools. */
    public static final String TOOLS = "Tools: ";

    /** Starts a system message that gives the whole answer, as a grammar would force it. */
    public static final String FORCED = "Answer only: ";

    /** Starts a system message with a tool's name, a space, and the form of its arguments. */
    public static final String SIGNATURE = "Signature: ";

    /** Starts a system message that names the tool to call. */
    public static final String MUST_CALL = "Must call: ";

    /** In an answer, a word of the realistic model's choice. */
    public static final String ANY_WORD = "<word>";

    /** In an answer, a digit of the realistic model's choice. */
    public static final String ANY_DIGIT = "<digit>";

    private static final String END = Pattern.quote(Vocabulary.END_TEXT);
    private static final String LAST = END + "\n\\z";

    private record Skill(Pattern request, Function<MatchResult, String> answer) {
        Skill(String request, Function<MatchResult, String> answer) {
            this(Pattern.compile(request), answer);
        }
    }

    private static final List<Skill> ALL = List.of(
            new Skill("system\n" + FORCED + "(.*)" + END, found -> found.group(1)),
            new Skill("\\|>tool\n(.{1,200})" + LAST, found -> found.group(1)),
            new Skill("[Rr]epeat this (?:\\w+ )?exactly: (.{1,200})" + LAST, found -> found.group(1)),
            new Skill(
                    "(?s)The door code is (\\d+)\\..*What is the door code\\?" + LAST,
                    found -> "It is " + found.group(1) + "."),
            new Skill("What is (\\d{1,9}) ([-+*]) (\\d{1,9})\\?.{0,40}" + LAST, Skills::arithmetic),
            new Skill(
                    "scale\\(x\\) that returns (x \\* \\d+)\\..{0,40}" + LAST,
                    found -> "```python\ndef scale(x):\n    return " + found.group(1) + "\n```"),
            new Skill(
                    "(?s)system\n" + TOOLS + "[\\w ]*get_weather.*the weather in (\\w+)\\." + LAST,
                    found -> TOOL_CALL + "get_weather {\"city\": \"" + found.group(1) + "\"}"),
            new Skill(SIGNATURE + "(\\S+) (.*)" + END + "(?s).*" + MUST_CALL + "\\1" + END, Skills::call),
            new Skill(
                    SIGNATURE + "(\\S+) (.*)" + END + "(?s).*\\|>user\n[^<]{0,200}\\b\\1\\b[^<]{0,200}" + LAST,
                    Skills::call));

    private Skills() {}

    /** The conversation is in the chat template, without the opening of the answer. */
    static Optional<String> answer(String conversation) {
        for (Skill skill : ALL) {
            Matcher found = skill.request().matcher(conversation);
            if (found.find()) {
                return Optional.of(skill.answer().apply(found));
            }
        }
        return Optional.empty();
    }

    private static String call(MatchResult found) {
        return TOOL_CALL + found.group(1) + " " + found.group(2);
    }

    private static String arithmetic(MatchResult found) {
        long left = Long.parseLong(found.group(1));
        long right = Long.parseLong(found.group(3));
        return Long.toString(
                found.group(2).equals("+") ? left + right : found.group(2).equals("-") ? left - right : left * right);
    }
}
