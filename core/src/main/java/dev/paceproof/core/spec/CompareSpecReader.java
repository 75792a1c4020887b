package dev.paceproof.core.spec;

import dev.paceproof.core.input.Section;
import dev.paceproof.core.input.Settings;
import dev.paceproof.core.input.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads a comparison's file and flags into a spec with every default resolved. */
public final class CompareSpecReader {
    static final List<String> KEYS =
            List.of("name", "engine", "baseline", "candidate", "workload", "policy", "checks", "$schema");
    static final List<String> CHECK_KEYS = List.of("canary_repeats", "suites");

    /** A trial's requests are held in memory while it is judged. */
    private static final int MAX_REQUESTS_PER_LAUNCH = 100_000;

    private CompareSpecReader() {}

    /** For a spec whose dataset, if it has one, is not looked at. */
    public static TrialSpec read(Settings settings, Map<String, String> environment) {
        return read(settings, environment, _ -> false);
    }

    /** The predicate tells a trace with times, which is replayed unless other traffic is asked for. */
    public static TrialSpec read(Settings settings, Map<String, String> environment, Predicate<Prompts> timedTrace) {
        Section root = settings.root(KEYS);
        Section load = root.section("workload", WorkloadReader.KEYS);
        Section checks = root.section("checks", CHECK_KEYS);
        Workload workload = WorkloadReader.readOrReplay(settings, load, environment, timedTrace);
        Policy policy = PolicyReader.read(root.section("policy", PolicyReader.KEYS), workload);
        load.get("requests").ifPresent(value -> value.integer(1, MAX_REQUESTS_PER_LAUNCH));
        load.get("temperature").filter(value -> value.number(0, 100) > 0).ifPresent(value -> {
            throw value.error("must be 0 in a comparison, because fidelity is scored on greedy answers.");
        });
        return new TrialSpec(
                root.get("name").map(Value::text).orElse("compare"),
                load.get("seed").map(Value::seed).orElse(null),
                Stream.of(Side.BASELINE, Side.CANDIDATE)
                        .map(name -> SideReader.read(root, name, settings.folder()))
                        .toList(),
                workload,
                policy,
                new Checks(
                        checks.get("canary_repeats")
                                .map(value -> value.integer(1, 10_000))
                                .orElse(2),
                        checks.get("suites").stream()
                                .flatMap(list -> list.commaSeparated().stream())
                                .map(value -> value.choice(Checks.Suite.class))
                                .distinct()
                                .toList()));
    }
}
