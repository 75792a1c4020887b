package dev.paceproof.core.spec;

import static java.util.Objects.requireNonNullElse;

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
        Long seed = load.get("seed").map(Value::seed).orElse(null);
        Workload workload = WorkloadReader.readOrReplay(settings, load, environment, timedTrace);
        Policy policy = PolicyReader.read(root.section("policy", PolicyReader.KEYS), workload);
        load.get("requests").ifPresent(value -> value.integer(1, MAX_REQUESTS_PER_LAUNCH));
        load.get("temperature")
                .filter(value -> value.number(0, 100) > 0 && policy.fidelity() == Policy.Fidelity.EXACT)
                .ifPresent(value -> {
                    throw value.error("must be 0 under exact fidelity, because sampled answers differ by chance.");
                });
        return new TrialSpec(
                root.get("name").map(Value::text).orElse("compare"),
                seed,
                Stream.of(Side.BASELINE, Side.CANDIDATE)
                        .map(name -> SideReader.read(root, name, settings.folder()))
                        .toList(),
                workload,
                policy,
                ChecksReader.read(root.section("checks", ChecksReader.KEYS), requireNonNullElse(seed, 0L)));
    }

    /** Gives settings that have no seed this one. A run needs its seed before it is read, to draw its tasks. */
    public static void seed(Settings settings, long drawn) {
        if (settings.root(KEYS)
                .section("workload", WorkloadReader.KEYS)
                .get("seed")
                .isEmpty()) {
            settings.override("workload.seed", "--seed", drawn);
        }
    }
}
