package dev.paceproof.checks.coverage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.checks.coverage.CoveragePlan.Item;
import dev.paceproof.checks.coverage.CoverageStep.Question;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.OptionalField;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.trial.CoveragePart;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.workload.Planner;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Writes the requests of a plan's items. They depend on the seed and the plan, and never on a side or its answers. */
public final class CoverageSteps {
    static final int SLOTS = 4;
    static final int SHORT_PROMPT_TOKENS = 32;

    private static final int TEMPLATE_TOKENS = 40;
    private static final int TOOL_TEMPLATE_TOKENS = 200;

    /** The most that every engine takes. Without a cut, about every second token is then far from the best. */
    private static final double HOT = 2;

    /** Fields of the workload's that would move an answer off the best tokens, or end it. */
    private static final Set<String> LEFT_OUT = Set.of(
            "min_p",
            "typical_p",
            "logit_bias",
            "stop",
            "response_format",
            "tools",
            "tool_choice",
            "grammar",
            "json_schema",
            "structured_outputs",
            "presence_penalty",
            "frequency_penalty",
            "repetition_penalty",
            "repeat_penalty");

    private static final List<String> SCRIPTS = List.of(
            "请用中文写一个关于灯塔和渔夫的长故事。",
            "Repeat this text exactly: 鲸鱼在黎明时分游过寂静的港湾，鹦鹉螺沉睡着。",
            "请用中文详细介绍蝴蝶、蜻蜓和萤火虫。",
            "古い時計塔と猫について、日本語で長い物語を書いてください。",
            "Repeat this text exactly: 霧の朝、鶴が湖の畔で静かに舞う。",
            "바닷가 마을의 등대에 대한 긴 이야기를 한국어로 써 주세요.",
            "Напиши по-русски длинный рассказ о старом маяке.",
            "اكتب قصة طويلة بالعربية عن منارة قديمة.",
            "पुराने किले के बारे में हिंदी में कहानी लिखिए।",
            "Repeat this line exactly: 🦊🌲🌙 🐳🌊🧭 🦉📚🕯");

    private static final List<String> THINGS = List.of("sea", "forest", "sky", "desert", "river", "meadow");
    private static final List<String> CITIES = List.of("Oslo", "Lima", "Cairo", "Paris", "Tokyo", "Berlin");
    private static final List<String> WORDS = List.of("river", "stone", "green", "house", "light", "water");

    private static final String SCHEMA = """
            {"response_format": {"type": "json_schema", "json_schema": {"name": "scene", "strict": true, "schema": {
              "type": "object",
              "properties": {
                "colour": {"type": "string", "enum": ["blue", "green", "grey"]},
                "size": {"type": "string", "enum": ["small", "large"]},
                "wet": {"type": "boolean"}},
              "required": ["colour", "size", "wet"],
              "additionalProperties": false}}}}""";

    private static final String TOOLS = """
            {"tool_choice": "CHOICE", "tools": [{"type": "function", "function": {
              "name": "get_weather", "description": "Gives the weather in a city.",
              "parameters": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}}}]}""";

    private final Planner planner;
    private final RequestOptions greedy;
    private final Predicate<OptionalField> sent;
    private final String nonce;
    private final int reasoningTokens;
    private final long seed;

    /** The options are those of any check on this engine: greedy,  with no fixed length. The predicate tells the fields that all sides accept. */
    public CoverageSteps(
            Planner planner,
            RequestOptions greedy,
            Predicate<OptionalField> sent,
            String nonce,
            int reasoningTokens,
            long seed) {
        this.sent = sent;
        this.planner = planner;
        this.greedy = greedy;
        this.nonce = nonce;
        this.reasoningTokens = reasoningTokens;
        this.seed = seed;
    }

    String nonce() {
        return nonce;
    }

    int reasoningTokens() {
        return reasoningTokens;
    }

    /** Nothing for a part that this API cannot ask. */
    public List<CoverageStep> of(Item item) {
        return switch (item.part()) {
            case STOP_STRINGS -> stopStrings(item);
            case CONSTRAINED_JSON ->
                List.of(step(
                        item,
                        "schema",
                        natural(SCHEMA),
                        asked(item, THINGS, "Is the %s wet, how large is it, and what colour is it?", TEMPLATE_TOKENS),
                        SLOTS));
            case TOOL_CALLS ->
                greedy.api() == RequestOptions.Api.CHAT
                        ? List.of(tools(item, CoveragePart.AUTO), tools(item, "required"))
                        : List.of();
            case OTHER_SCRIPTS -> List.of(step(item, "mixed", fixed("{}"), scripts(item), SLOTS));
            case TOP_P -> cut(item, "{\"top_p\": 0.000001}");
            case TOP_K -> cut(item, "{\"top_p\": 1, \"top_k\": 1}");
            case MIN_P -> cut(item, "{\"top_p\": 1, \"min_p\": 0.999}");
            case PENALTIES -> penalties(item);
            case LADDER ->
                List.of(step(
                        item,
                        item.atLimit() ? CoveragePart.AT_LIMIT : Integer.toString(item.promptTokens()),
                        fixed("{}"),
                        stories(item, item.maxTokens()),
                        1));
            case MIXED_BATCH -> List.of(mixedBatch(item));
            case LONG_ANSWER -> List.of(step(item, "story", fixed("{}"), stories(item, item.maxTokens()), SLOTS));
            case PREFIX_CACHE -> List.of(prefixCache(item));
        };
    }

    /** Stories at once, whose time tells the engine's pace. */
    CoverageStep probe(int promptTokens, int maxTokens, int atOnce, int number) {
        return new CoverageStep(
                CoveragePart.LADDER,
                "probe",
                fixed("{}"),
                IntStream.range(0, atOnce)
                        .mapToObj(i -> story("probe " + number, promptTokens, maxTokens, i))
                        .toList(),
                atOnce);
    }

    /** Most of these strings span two tokens, and one of them comes within a few words of any English text. */
    private List<CoverageStep> stopStrings(Item item) {
        return List.of(
                step(
                        item,
                        "story",
                        natural("{\"stop\": [\"e \", \"d \", \"t \", \". \"]}"),
                        stories(item, item.maxTokens() + reasoningTokens),
                        SLOTS),
                step(
                        item,
                        "list",
                        natural("{\"stop\": [\", blue\"]}"),
                        List.of(question(
                                "Repeat this list exactly: red, green, blue, yellow",
                                TEMPLATE_TOKENS,
                                item.maxTokens() + reasoningTokens)),
                        1));
    }

    private CoverageStep tools(Item item, String choice) {
        RequestOptions options = options(true, 0, false, TOOLS.replace("CHOICE", choice));
        return step(
                item,
                choice,
                options,
                asked(item, CITIES, "Use the tool to get the weather in %s.", TOOL_TEMPLATE_TOKENS),
                SLOTS);
    }

    private static List<Question> scripts(Item item) {
        return SCRIPTS.stream()
                .limit(item.answers())
                .map(text -> question(text, TEMPLATE_TOKENS, item.maxTokens()))
                .toList();
    }

    /** Each cut leaves only the best token, so the answer must be the greedy one however hot the temperature. */
    private List<CoverageStep> cut(Item item, String fields) {
        return List.of(step(
                item, "hot", options(greedy.stream(), HOT, false, fields), stories(item, item.maxTokens()), SLOTS));
    }

    /** One at a time, so that the batch does not move an answer off its control. */
    private List<CoverageStep> penalties(Item item) {
        // A model that must reason first would not get to a refrain, so it is given stories for that too.
        List<Question> refrains = reasoningTokens > 0
                ? stories(item, item.maxTokens())
                : IntStream.range(0, 3)
                        .mapToObj(i -> question(
                                "Repeat this line exactly:" + (" " + pick(WORDS, i)).repeat(24), TEMPLATE_TOKENS, 20))
                        .toList();
        // Engines know this penalty by either of two names.
        String repetition = Stream.of(OptionalField.REPETITION_PENALTY, OptionalField.REPEAT_PENALTY)
                .filter(field -> sent.test(field)
                        || (field == OptionalField.REPETITION_PENALTY && !sent.test(OptionalField.REPEAT_PENALTY)))
                .map(field -> "\"" + field.word() + "\": 2")
                .collect(joining(", ", "{", "}"));
        List<Question> stories = stories(item, item.maxTokens());
        List<Question> openings = stories(item, 16);
        return List.of(
                step(item, "frequency_penalty" + CoveragePart.CONTROL, fixed("{}"), refrains, 1),
                step(item, "frequency_penalty", fixed("{\"frequency_penalty\": 2}"), refrains, 1),
                step(item, "presence_penalty" + CoveragePart.CONTROL, fixed("{}"), stories, 1),
                step(item, "presence_penalty", fixed("{\"presence_penalty\": 2}"), stories, 1),
                step(item, "repetition_penalty" + CoveragePart.CONTROL, fixed("{}"), openings, 1),
                step(item, "repetition_penalty", fixed(repetition), openings, 1));
    }

    /** The short prompts have the long answers, so that they are still decoding while the long prompts are read. */
    private CoverageStep mixedBatch(Item item) {
        List<Question> questions = IntStream.range(0, item.answers())
                .mapToObj(i -> i % 2 == 0
                        ? story("batch", 8 * (i + 1), 2 * item.maxTokens(), i)
                        : story("batch", item.promptTokens() >> (i / 2), item.maxTokens(), i))
                .toList();
        return step(item, "at once", fixed("{}"), questions, questions.size());
    }

    /** Each prefix cold, again, as the start of a longer conversation, and before another ending. */
    private CoverageStep prefixCache(Item item) {
        List<Question> questions = new ArrayList<>();
        for (int i = 0; i < item.answers() / 4; i++) {
            String prefix = "Notebook %s-%x. %s"
                    .formatted(
                            nonce,
                            Seeds.derive(seed, "notebook", i) & 0xffffff,
                            story("prefix", item.promptTokens(), item.maxTokens(), i)
                                    .prompt()
                                    .text());
            String more = story("ending", SHORT_PROMPT_TOKENS + TEMPLATE_TOKENS, item.maxTokens(), i)
                    .prompt()
                    .text();
            int tokens = item.promptTokens() + 16;
            Question cold = new Question(Prompt.of(prefix), tokens, item.maxTokens());
            Prompt conversation = new Prompt(List.of(
                    new Prompt.Message("user", prefix),
                    new Prompt.Message("assistant", "It was a long time ago."),
                    new Prompt.Message("user", more)));
            questions.addAll(List.of(
                    cold,
                    cold,
                    new Question(conversation, tokens + 2 * TEMPLATE_TOKENS, item.maxTokens()),
                    new Question(Prompt.of(prefix + " " + more), tokens + 2 * TEMPLATE_TOKENS, item.maxTokens())));
        }
        return step(item, "cold, cached, extended", fixed("{}"), questions, 1);
    }

    private static CoverageStep step(
            Item item, String name, RequestOptions options, List<Question> questions, int slots) {
        return new CoverageStep(item.part(), name, options, questions, Math.min(slots, questions.size()));
    }

    private List<Question> asked(Item item, List<String> subjects, String sentence, int templateTokens) {
        return IntStream.range(0, item.answers())
                .mapToObj(i -> question(
                        sentence.replace("%s", pick(subjects, i)), templateTokens, item.maxTokens() + reasoningTokens))
                .toList();
    }

    private String pick(List<String> words, int index) {
        return words.get((Math.floorMod(seed, words.size()) + index) % words.size());
    }

    /** A tokenizer that does not know a script spends a token on nearly every byte of it. */
    private static Question question(String text, int templateTokens, int maxTokens) {
        int foreign = (int) text.chars().filter(unit -> unit > 127).count();
        return new Question(Prompt.of(text), templateTokens + (text.length() - foreign) / 4 + 2 * foreign, maxTokens);
    }

    private List<Question> stories(Item item, int maxTokens) {
        return IntStream.range(0, item.answers())
                .mapToObj(i -> story(Json.word(item.part()), item.promptTokens(), maxTokens, i))
                .toList();
    }

    private Question story(String purpose, int promptTokens, int maxTokens, int number) {
        try (RequestPlan stories =
                planner.stories(promptTokens, 1, 1, Seeds.derive(seed, "coverage " + purpose, promptTokens, number))) {
            return new Question(
                    requireNonNull(stories.next()).prompt(), Math.max(promptTokens, TEMPLATE_TOKENS), maxTokens);
        }
    }

    private RequestOptions fixed(String fields) {
        return options(greedy.stream(), 0, true, fields);
    }

    private RequestOptions natural(String fields) {
        return options(greedy.stream(), 0, false, fields);
    }

    private RequestOptions options(boolean stream, double temperature, boolean fixedLength, String fields) {
        SortedMap<String, JsonNode> body = new TreeMap<>(greedy.extraBody());
        body.keySet().removeAll(LEFT_OUT);

        Json.MAPPER.readTree(fields).forEachEntry(body::put);
        return new RequestOptions(
                greedy.api(), greedy.path(), stream, temperature, null, null, fixedLength, greedy.headers(), body);
    }
}
