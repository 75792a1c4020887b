package dev.paceproof.spec.suite;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.suite.Expectation;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.spec.input.Fields;
import dev.paceproof.spec.input.Value;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns one entry of a suite's {@code tasks} into the tasks that it stands for. */
final class TaskReader {
    static final List<String> KEYS = List.of(
            "id",
            "category",
            "skill",
            "vars",
            "cases",
            "instances",
            "prompt",
            "messages",
            "prompt_tokens",
            "depth",
            "max_tokens",
            "stream",
            "request",
            "disconnects",
            "expect");
    static final int MOST_TASKS = 2000;
    private static final int MOST_TOKENS = 1 << 19;
    private static final Pattern FROM_CONTEXT = Pattern.compile("(?i)context\\s*([+-])\\s*(\\d{1,6})");
    private static final Set<String> OWN_FIELDS = Set.of("messages", "prompt", "stream", "max_tokens", "model", "n");

    private final Value entry;
    private final Fields task;
    private final Suite.Kind kind;
    private final int reasoningTokens;

    TaskReader(Value entry, Suite.Kind kind, int reasoningTokens) {
        this.entry = entry;
        this.task = Fields.of(entry, "tasks", KEYS);
        this.kind = kind;
        this.reasoningTokens = reasoningTokens;
    }

    String id() {
        return name(task.get("id").orElseThrow(() -> entry.error("has a task with no id. Give it one.")));
    }

    static String name(Value value) {
        if (!value.text().matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]{0,63}")) {
            throw value.error("must be up to 64 letters, digits, _, - and full stops.");
        }
        return value.text();
    }

    /** Lazy, so that a limit on the suite's size can stop it. */
    Stream<Task> tasks(long seed) {
        List<Value> cases = task.get("cases").map(Value::items).orElse(List.of());
        int count = task.get("instances")
                .map(value -> value.integer(1, cases.isEmpty() ? MOST_TASKS : cases.size()))
                .orElse(Math.max(1, cases.size()));
        return IntStream.range(0, cases.isEmpty() ? count : cases.size())
                .boxed()
                .sorted(Comparator.comparingLong(number -> Seeds.derive(seed, "case of " + id(), number)))
                .limit(count)
                .sorted()
                .map(number -> instance(
                        count > 1 || !cases.isEmpty() ? "." + (number + 1) : "",
                        cases.isEmpty() ? null : cases.get(number),
                        new Random(Seeds.derive(seed, id(), number))));
    }

    private Task instance(String numbered, @Nullable Value row, Random random) {
        Map<String, Value> variables = new HashMap<>();
        task.get("vars").ifPresent(vars -> variables.putAll(Variables.draw(vars, random)));
        String suffix = numbered;
        if (row != null) {
            Map<String, Value> own =
                    row.substituted(variables, UnaryOperator.identity()).entries();
            variables.putAll(own);
            suffix = own.containsKey("id") ? "." + name(requireNonNull(own.get("id"))) : numbered;
        }
        if (task.get("prompt_tokens").isPresent()) {
            variables.put("filler", Value.ofFlag("filler", Task.FILLER));
        }
        Function<String, Optional<Value>> field =
                key -> task.get(key).map(value -> value.substituted(variables, UnaryOperator.identity()));
        Expectation expect = ExpectationReader.read(
                task.get("expect")
                        .orElseThrow(() -> entry.error("has a task with no expect. Say what its answer must be.")),
                variables);
        List<JsonNode> messages = messages(field);
        Task.Size size = field.apply("prompt_tokens")
                .map(value -> size(value, field.apply("depth"), messages))
                .orElse(null);
        boolean lengthMatters =
                expect.wire().contains(Expectation.Wire.FULL_LENGTH) || (size != null && size.fromContext());
        return checked(new Task(
                id() + suffix,
                field.apply("category").map(TaskReader::name).orElse("other"),
                field.apply("skill").map(Value::yesOrNo).orElse(kind == Suite.Kind.QUALITY),
                messages,
                field.apply("max_tokens")
                                .map(value -> value.integer(1, MOST_TOKENS))
                                .orElse(32)
                        + (lengthMatters ? 0 : reasoningTokens),
                field.apply("stream").map(Value::yesOrNo).orElse(true),
                field.apply("request").map(TaskReader::request).orElse(Map.of()),
                size,
                field.apply("disconnects").map(value -> value.integer(0, 64)).orElse(0),
                expect));
    }

    private List<JsonNode> messages(Function<String, Optional<Value>> field) {
        Optional<Value> prompt = field.apply("prompt");
        List<Value> messages = field.apply("messages").map(Value::items).orElse(List.of());
        if (prompt.isPresent() == !messages.isEmpty()) {
            throw entry.error("has a task, " + id() + ", that needs either a prompt or messages.");
        }
        return prompt.isPresent()
                ? List.of(Json.MAPPER
                        .createObjectNode()
                        .put("role", "user")
                        .put("content", prompt.get().text()))
                : messages.stream().map(TaskReader::message).toList();
    }

    private static JsonNode message(Value value) {
        if (!(value.json() instanceof ObjectNode message)
                || !message.path("role").isString()) {
            throw value.error("must each have a role and a content, such as {role: user, content: Hello}.");
        }
        if (message.path("content").isNumber() || message.path("content").isBoolean()) {
            message.put(
                    "content", requireNonNull(value.entries().get("content")).text());
        }
        return message;
    }

    private static Map<String, JsonNode> request(Value map) {
        Map<String, JsonNode> fields = new TreeMap<>();
        map.entries().forEach((name, value) -> {
            if (OWN_FIELDS.contains(name)) {
                throw value.error("is set by Paceproof, or by the task's own key of that name. Remove it here.");
            }
            fields.put(name, value.json());
        });
        return fields;
    }

    private static Task.Size size(Value length, Optional<Value> depth, List<JsonNode> messages) {
        int places = messages.toString().split(Pattern.quote(Task.FILLER), -1).length - 1;
        if (places < 1 || places > 2) {
            throw length.error("needs " + Task.FILLER + " once or twice in the prompt, where it is to grow.");
        }
        double share = places == 1 ? 1 : depth.map(value -> value.share(1)).orElse(0.5);
        Matcher relative = FROM_CONTEXT.matcher(length.text().strip());
        return relative.matches()
                ? new Task.Size(Integer.parseInt(relative.group(1) + relative.group(2)), true, share)
                : new Task.Size(length.integer(1, MOST_TOKENS), false, share);
    }

    private Task checked(Task made) {
        List<Expectation.Wire> wire = made.expect().wire();
        if (wire.contains(Expectation.Wire.STREAM_SHAPE) && !made.stream()) {
            throw entry.error("has a task, " + id() + ", that expects stream_shape with stream: false. Remove one.");
        }
        if (made.size() == null
                && (wire.contains(Expectation.Wire.WHOLE_PROMPT)
                        || task.get("depth").isPresent())) {
            throw entry.error("has a task, " + id() + ", whose depth or whole_prompt needs prompt_tokens. Add it.");
        }
        boolean plain = Stream.of("messages", "prompt_tokens", "stream", "request", "disconnects")
                .allMatch(key -> task.get(key).isEmpty());
        if (kind == Suite.Kind.CANARIES && !(plain && made.expect().needsOnlyText())) {
            throw entry.error(
                    "has a canary, " + id()
                            + ", that could not be mixed into the timed requests. Give it only a prompt and"
                            + " max_tokens, and expect only exact, pattern, absent, json or schema; or move it to a protocol suite.");
        }
        return made;
    }
}
