package dev.paceproof.spec.read;

import dev.paceproof.evidence.bench.BenchSpec;
import dev.paceproof.evidence.bench.Goals;
import dev.paceproof.evidence.bench.Sweep;
import dev.paceproof.evidence.bench.Sweep.Axis;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a bench's file and flags. */
public final class BenchSpecReader {
    public static final List<String> CEILINGS = List.of("ttft", "tpot", "itl", "e2e");

    private static final List<String> KEYS =
            List.of("name", "url", "workload", "ceilings", "attainment", "rounds", "sweep", "search");
    private static final List<String> AXES = List.of("concurrency", "rate");

    /** The spec, and the seed if one was given. */
    public record Read(BenchSpec spec, @Nullable Long seed) {}

    private BenchSpecReader() {}

    /** The predicate tells a trace with times, which is replayed unless other traffic is asked for. */
    public static Read read(Settings settings, Map<String, String> environment, Predicate<Prompts> timedTrace) {
        Section root = settings.root(KEYS);
        Section section = root.section("workload", WorkloadReader.KEYS);
        Value url = root.get("url")
                .orElseThrow(() -> new InputException("Name the server, as in --url http://127.0.0.1:8000."));
        Goals goals = goals(root);
        Sweep sweep = sweep(root, section, goals != null);
        if (sweep != null && sweep.axis() == Axis.RATE && section.get("rate").isEmpty()) {
            settings.override(
                    "workload.rate", "A sweep over rates", sweep.loads().getFirst());
        }
        Workload workload = WorkloadReader.readOrReplay(
                settings, section, environment, prompts -> sweep == null && timedTrace.test(prompts));
        return new Read(
                new BenchSpec(
                        root.get("name").map(Value::text).orElse("bench"),
                        ServerUrls.parse(url).toString(),
                        workload,
                        goals,
                        root.get("rounds").map(value -> value.integer(1, 1000)).orElse(1),
                        sweep),
                section.get("seed").map(Value::seed).orElse(null));
    }

    private static @Nullable Goals goals(Section root) {
        Section ceilings = root.section("ceilings", CEILINGS);
        Optional<Value> attainment = root.get("attainment");
        if (CEILINGS.stream().allMatch(key -> ceilings.get(key).isEmpty())) {
            if (attainment.isPresent()) {
                throw attainment.get().error("has no effect without a ceiling. Add one, as in --ceiling ttft=500ms.");
            }
            return null;
        }
        return new Goals(
                ceilings.get("ttft").map(Value::milliseconds).orElse(null),
                ceilings.get("tpot").map(Value::milliseconds).orElse(null),
                ceilings.get("itl").map(Value::milliseconds).orElse(null),
                ceilings.get("e2e").map(Value::milliseconds).orElse(null),
                attainment.map(value -> value.share(1)).orElse(0.99));
    }

    private static @Nullable Sweep sweep(Section root, Section workload, boolean hasGoals) {
        Section lists = root.section("sweep", AXES);
        List<Value> asked = Stream.of(lists.get("concurrency"), lists.get("rate"), root.get("search"))
                .flatMap(Optional::stream)
                .toList();
        if (asked.isEmpty()) {
            return null;
        }
        Value value = asked.getLast();
        if (asked.size() > 1) {
            throw value.error("cannot go with another sweep or search. Keep one.");
        }
        if (workload.get("ramp_to_rate")
                .or(() -> workload.get("ramp_to_concurrency"))
                .isPresent()) {
            throw value.error("cannot go with a ramp, since each of its loads is steady. Remove one of them.");
        }
        boolean sizedByLoad = workload.get("requests").isEmpty();
        if (root.get("search").isPresent()) {
            if (!hasGoals) {
                throw value.error("needs a ceiling to keep. Add one, as in --ceiling ttft=500ms.");
            }
            Axis axis = value.choice(Axis.class);
            double start = workload.get(Json.word(axis))
                    .map(given -> load(axis, given))
                    .orElse(1.0);
            return new Sweep(axis, List.of(start), true, sizedByLoad);
        }
        Axis axis = lists.get("rate").isPresent() ? Axis.RATE : Axis.CONCURRENCY;
        List<Double> loads =
                value.commaSeparated().stream().map(item -> load(axis, item)).toList();
        if (loads.isEmpty() || loads.size() > Sweep.MAX_POINTS) {
            throw value.error("must list from 1 to " + Sweep.MAX_POINTS + " loads.");
        }
        return new Sweep(axis, loads, false, sizedByLoad);
    }

    private static double load(Axis axis, Value value) {
        return axis == Axis.CONCURRENCY
                ? value.integer(1, Sweep.MAX_CONCURRENCY)
                : value.number(0.0001, Sweep.MAX_RATE_PER_S);
    }
}
