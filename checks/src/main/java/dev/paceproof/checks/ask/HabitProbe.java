package dev.paceproof.checks.ask;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Habits;
import dev.paceproof.evidence.requests.OptionalField;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.run.LoadRunner;
import dev.paceproof.load.run.RunOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * Learns what a server takes and how its model reasons. A lenient server with a model that answers at once gets three short
 * requests. One that fails is no error here: the checks that follow will say how it fails.
 */
public final class HabitProbe {
    private static final Prompt GREETING = Prompt.of("Say hello.");

    /** A first token may be a mark or a piece of a character, which has no id on some engines. */
    private static final int TOKENS_THAT_SHOW_IDS = 4;

    private final Server server;
    private final Capabilities engine;
    private final Workload workload;
    private final Checks checks;
    private final Duration timeout;

    public HabitProbe(Server server, Capabilities engine, Workload workload, Checks checks) {
        this.server = server;
        this.engine = engine;
        this.workload = workload;
        this.checks = checks;
        this.timeout = Duration.ofMillis(workload.timeoutMs());
    }

    /** Only a side that sets the room for reasoning is waited for until its reasoning ends. */
    public Habits find(boolean setsRoom) throws InterruptedException {
        EngineDialect dialect = Dialects.of(engine);
        SortedSet<OptionalField> accepted = new TreeSet<>(List.of(OptionalField.values()));
        accepted.removeIf(field -> server.refuses(field.word()));
        boolean generates = accepts(accepted);
        if (!generates) {
            generates = accepts(Set.of());
            for (OptionalField field : List.copyOf(accepted)) {
                if (trial(field).isPresent() && !(generates && accepts(Set.of(field)))) {
                    accepted.remove(field);
                }
            }
        }
        SortedSet<OptionalField> honoured =
                new TreeSet<>(dialect.honouredFields(workload.request().api()));
        honoured.add(OptionalField.STREAM_OPTIONS);
        if (engine.traits().keepsFixedLength() != Traits.FixedLength.NO) {
            honoured.add(OptionalField.IGNORE_EOS);
        }
        if (dialect.takesCacheSalt(workload.request().api())) {
            honoured.add(OptionalField.CACHE_SALT);
        }
        ThinkingProbe.Found found = generates
                ? new ThinkingProbe(server, engine, workload, checks).find(setsRoom)
                : ThinkingProbe.Found.NONE;
        return new Habits(
                dialect.name(),
                found.thinking(),
                found.reasoningTokens(),
                accepted,
                honoured,
                generates && engine.tokenIds() && givesIds(),
                dialect.streamsRunningUsage(),
                dialect.keepsConnections());
    }

    /** Nothing for a field that the first probe has already tried, or that the dialect vouches for. */
    private static Optional<JsonNode> trial(OptionalField field) {
        return switch (field) {
            case CACHE_SALT -> Optional.of(JsonNodeFactory.instance.stringNode("probe"));
            case CACHE_PROMPT -> Optional.of(JsonNodeFactory.instance.booleanNode(false));
            default -> field.neutral();
        };
    }

    private boolean accepts(Set<OptionalField> fields) throws InterruptedException {
        Map<String, JsonNode> body = new TreeMap<>();
        fields.forEach(field -> trial(field).ifPresent(value -> body.put(field.word(), value)));
        return OneRequest.send(server, engine, greedy(body), GREETING, 1, timeout)
                .completed();
    }

    private boolean givesIds() throws InterruptedException {
        List<RequestRecord> answers = new ArrayList<>();
        LoadRunner.run(
                server,
                engine,
                greedy(Map.of()),
                new ListPlan(List.of(new PlannedRequest(0, "single", GREETING, TOKENS_THAT_SHOW_IDS, null, null)), 1),
                new RunOptions(timeout, true, true, 0, false),
                answers::add);
        RequestRecord answer = answers.getFirst();
        return !answer.completed()
                || answer.tokenIds() != null
                || answer.output().isEmpty();
    }

    private RequestOptions greedy(Map<String, JsonNode> fields) {
        return workload.request().forCheck(workload.request().stream(), 0, fields);
    }
}
