package dev.paceproof.checks.canary;

import dev.paceproof.core.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A question with one right answer. The grader's outcome is recorded; the judge holds a candidate to the baseline. */
enum Canary {
    JSON_CANARY("Reply with only this JSON, N being 17 + 25: {\"sum\": N}") {
        @Override
        boolean right(String answer) {
            try {
                JsonNode parsed = Json.MAPPER.readTree(answer.strip().replaceAll("^```(json)?|```$", ""));
                return parsed.size() == 1
                        && parsed.path("sum").isInt()
                        && parsed.path("sum").intValue() == 42;
            } catch (JacksonException e) {
                return false;
            }
        }
    },
    LIST_CANARY("List the five weekdays in order, separated by commas.") {
        @Override
        boolean right(String answer) {
            return DAY.matcher(answer.toLowerCase(Locale.ROOT))
                    .results()
                    .map(day -> day.group(1))
                    .toList()
                    .equals(List.of("mon", "tues", "wednes", "thurs", "fri"));
        }
    };

    private static final Pattern DAY = Pattern.compile("\\b(mon|tues|wednes|thurs|fri|satur|sun)day\\b");

    private final String question;

    Canary(String question) {
        this.question = question;
    }

    String question() {
        return question;
    }

    abstract boolean right(String answer);
}
