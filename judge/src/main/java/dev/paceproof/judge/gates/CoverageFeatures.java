package dev.paceproof.judge.gates;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.ReasoningMarks;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.CoveragePart;
import dev.paceproof.judge.gates.CoverageOutcome.Broken;
import dev.paceproof.judge.gates.CoverageOutcome.Held;
import dev.paceproof.judge.gates.CoverageOutcome.LeftOut;
import dev.paceproof.judge.pairs.AnswerPair;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Holds a candidate to what an engine guarantees whatever its model writes, wherever the baseline keeps that guarantee. */
final class CoverageFeatures {
    private static final char REPLACEMENT = '\uFFFD';

    /** A weak model may itself write a byte that makes no character, so a few such answers are no fault. */
    private static final int SPOILT_ANSWERS_THAT_FAIL = 3;

    private static final Pattern CITY = Pattern.compile("(\\w+)\\.$");

    private CoverageFeatures() {}

    static CoverageOutcome stopStrings(CoverageAnswers answers) {
        List<AnswerPair> pairs = answers.pairs();
        if (pairs.stream().anyMatch(pair -> stopIn(pair, pair.baseline().text()).isPresent())) {
            return new LeftOut("the baseline itself writes past a stop string");
        }
        // Engines differ on whether a stop string ends the reasoning too.
        boolean endsReasoning = pairs.stream()
                        .noneMatch(pair ->
                                stopIn(pair, pair.baseline().reasoning()).isPresent())
                && pairs.stream()
                        .anyMatch(pair -> !pair.baseline().reasoning().isEmpty()
                                && pair.baseline().text().isEmpty()
                                && stopped(pair.baseline()));
        for (AnswerPair pair : pairs) {
            Optional<String> written = stopIn(pair, pair.candidate().text());
            if (written.isEmpty()
                    && endsReasoning
                    && "stop".equals(pair.candidate().finishReason())
                    && pair.candidate().text().isEmpty()) {
                written = stopIn(pair, pair.candidate().reasoning());
            }
            if (written.isPresent()) {
                return new Broken("its answer holds the stop string " + Format.quoted(written.get()), pair);
            }
        }
        return pairs.stream().anyMatch(pair -> stopped(pair.baseline()))
                ? new Held("stop strings", null)
                : new LeftOut("the baseline never reached a stop string");
    }

    private static boolean stopped(RequestRecord answer) {
        return "stop".equals(answer.finishReason()) && answer.outputTokens() < answer.maxTokens();
    }

    private static Optional<String> stopIn(AnswerPair pair, String text) {
        return field(pair, "stop")
                .valueStream()
                .map(JsonNode::asString)
                .filter(text::contains)
                .findFirst();
    }

    static CoverageOutcome constrainedJson(CoverageAnswers answers, CoverageMargins margins, Thinking thinking) {
        List<AnswerPair> pairs = answers.pairs().stream()
                .filter(pair -> fitsSchema(pair, pair.baseline()))
                .toList();
        if (pairs.isEmpty()
                || answers.pairs().stream().anyMatch(pair -> breaksSchema(pair, pair.baseline(), thinking))) {
            return new LeftOut("the baseline does not give JSON that fits the schema");
        }
        for (AnswerPair pair : pairs) {
            if (breaksSchema(pair, pair.candidate(), thinking)) {
                return new Broken(
                        "its answer does not fit the schema: "
                                + Format.quoted(
                                        Format.shortened(pair.candidate().text(), 100)),
                        pair);
            }
        }
        List<AnswerPair> whole = pairs.stream()
                .filter(pair -> fitsSchema(pair, pair.candidate()))
                .toList();
        if (whole.isEmpty()) {
            return pairs.size() >= 3
                    ? new Broken(
                            "none of its answers completes the JSON, and each of the baseline's does", pairs.getFirst())
                    : new LeftOut("too few of the baseline's answers complete the JSON");
        }
        // Grammars differ on white space and on the order of keys, so only a parting inside a value is the model's.
        return margins.farPartings(
                        whole.stream().filter(CoverageFeatures::partsInAValue).toList())
                .orElse(new Held("constrained JSON", null));
    }

    private static boolean partsInAValue(AnswerPair pair) {
        String own = pair.baseline().output();
        String other = pair.candidate().output();
        int at = pair.sharedChars();
        return at < Math.min(own.length(), other.length())
                && Character.isLetter(own.charAt(at))
                && Character.isLetter(other.charAt(at))
                && own.substring(0, at).matches("(?s).*\":\\s*\"?\\w*");
    }

    /** A model may fill its whole answer with the white space that a grammar allows. That breaks nothing. */
    private static boolean breaksSchema(AnswerPair pair, RequestRecord answer, Thinking thinking) {
        String text = ReasoningMarks.answer(answer).strip();
        boolean ranOut = answer.outputTokens() >= answer.maxTokens()
                && (text.isEmpty()
                        || text.startsWith("{")
                        || (!thinking.switches() && thinking.endedInReasoning(answer)));
        return !fitsSchema(pair, answer) && !ranOut;
    }

    /** The pass's schema is one object, whose values are each a boolean or one of a few strings. */
    private static boolean fitsSchema(AnswerPair pair, RequestRecord answer) {
        JsonNode properties = field(pair, "response_format").at("/json_schema/schema/properties");
        return Json.parsed(ReasoningMarks.answer(answer))
                .filter(value -> value.isObject() && value.size() == properties.size())
                .filter(value -> properties.propertyStream().allMatch(property -> {
                    JsonNode given = value.path(property.getKey());
                    return property.getValue().has("enum")
                            ? property.getValue().path("enum").valueStream().anyMatch(given::equals)
                            : given.isBoolean();
                }))
                .isPresent();
    }

    static CoverageOutcome toolCalls(CoverageAnswers answers, Policy policy) {
        List<AnswerPair> pairs = answers.pairs().stream()
                .filter(pair -> callsRight(pair.baseline()))
                .toList();
        if (pairs.size() < 2) {
            return new LeftOut("the baseline does not call the tool");
        }
        List<AnswerPair> malformed = pairs.stream()
                .filter(pair -> !pair.candidate().toolCalls().isEmpty()
                        && pair.candidate().outputTokens() < pair.candidate().maxTokens()
                        && city(pair.candidate()).isEmpty())
                .toList();
        if (malformed.size() >= 2) {
            return new Broken(
                    "its call is "
                            + Format.quoted(Format.shortened(
                                    malformed.getFirst().candidate().toolCalls(), 100)) + ", and the baseline's "
                            + Format.quoted(Format.shortened(
                                    malformed.getFirst().baseline().toolCalls(), 100)),
                    malformed.getFirst());
        }
        if (pairs.stream().anyMatch(pair -> callsRight(pair.candidate()))) {
            return new Held("tool calls", null);
        }
        // Whether to call at all can be a near-tie, which quantizing may tip in every answer.
        boolean free = pairs.stream()
                .allMatch(pair -> CoveragePart.stepOf(pair.baseline()).equals(CoveragePart.AUTO));
        return free && policy.fidelity() == Policy.Fidelity.LOSSY
                ? new LeftOut(
                        "the candidate chose not to call the tool, which lossy fidelity allows, and the baseline cannot be made to")
                : new Broken(
                        "it makes none of the " + pairs.size() + " calls that the baseline makes", pairs.getFirst());
    }

    private static boolean callsRight(RequestRecord answer) {
        Matcher asked = CITY.matcher(answer.prompt().text());
        return asked.find()
                && city(answer)
                        .filter(city -> city.toLowerCase(Locale.ROOT)
                                .contains(asked.group(1).toLowerCase(Locale.ROOT)))
                        .isPresent();
    }

    /** The argument of the first call, if that is a whole call of the pass's tool. */
    private static Optional<String> city(RequestRecord answer) {
        String calls = answer.toolCalls();
        int next = calls.indexOf("get_weather", 1);
        return calls.startsWith("get_weather")
                ? Json.parsed(calls.substring("get_weather".length(), next < 0 ? calls.length() : next))
                        .flatMap(arguments -> arguments.path("city").stringValueOpt())
                : Optional.empty();
    }

    /** Nothing unless the candidate writes U+FFFD just where the baseline writes a character. */
    static Optional<CoverageOutcome> spoiltCharacters(List<AnswerPair> pairs) {
        List<AnswerPair> spoilt =
                pairs.stream().filter(CoverageFeatures::spoilt).toList();
        return spoilt.size() >= SPOILT_ANSWERS_THAT_FAIL || spoilt.stream().anyMatch(CoverageFeatures::sameIds)
                ? Optional.of(new Broken(
                        "in " + spoilt.size() + " of " + Format.counted(pairs.size(), "answer")
                                + " it writes U+FFFD where the baseline writes a character",
                        spoilt.getFirst()))
                : Optional.empty();
    }

    /** The length limit may cut an answer's last character in two, so only a replacement with text after it counts. */
    private static boolean spoilt(AnswerPair pair) {
        String own = pair.baseline().output();
        String other = pair.candidate().output();
        int at = pair.sharedChars();
        return at < own.length()
                && at < other.length()
                && own.charAt(at) > 127
                && own.indexOf(REPLACEMENT, at, Math.min(own.length(), at + 2)) < 0
                && other.charAt(at) == REPLACEMENT
                && (other.length() - at > 3 || other.chars().skip(at).anyMatch(unit -> unit != REPLACEMENT));
    }

    private static boolean sameIds(AnswerPair pair) {
        int[] ids = pair.baseline().tokenIds();
        return ids != null
                && ids.length == pair.baseline().outputTokens()
                && Arrays.equals(ids, pair.candidate().tokenIds());
    }

    private static JsonNode field(AnswerPair pair, String name) {
        RequestOptions options = pair.options();
        return options == null
                ? Json.MAPPER.missingNode()
                : options.extraBody().getOrDefault(name, Json.MAPPER.missingNode());
    }
}
