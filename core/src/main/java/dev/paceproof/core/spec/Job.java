package dev.paceproof.core.spec;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.core.input.Section;
import dev.paceproof.core.input.Settings;
import dev.paceproof.core.input.Value;
import dev.paceproof.core.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The jobs that stand on a trial. Each reads its file and flags into a spec with every default resolved. */
public enum Job {
    COMPARE,
    ABLATE,
    QUALIFY,
    /** A campaign's. Its file names only the baseline, and the campaign adds the rest. */
    ROUND;

    /** A trial's requests are held in memory while it is judged. */
    private static final int MAX_REQUESTS_PER_LAUNCH = 100_000;

    /** The job whose runs have this kind. */
    public static Optional<Job> ofKind(String kind) {
        return Stream.of(values()).filter(job -> job.kind().equals(kind)).findFirst();
    }

    public static Job of(TrialSpec spec) {
        return spec.round() != null
                ? ROUND
                : spec.ablation() != null ? ABLATE : spec.qualification() != null ? QUALIFY : COMPARE;
    }

    /** Its command's name, and the {@code kind} of its runs. */
    public String kind() {
        return Json.word(this);
    }

    /** The name of its file's schema. */
    public String schema() {
        return (this == ROUND ? "campaign" : kind()) + ".schema.json";
    }

    List<String> keys() {
        List<String> own = switch (this) {
            case COMPARE -> List.of("baseline", "candidate");
            case ABLATE -> AblationReader.KEYS;
            case QUALIFY -> QualificationReader.KEYS;
            case ROUND -> CampaignReader.KEYS;
        };
        return Stream.of(
                        List.of("name", "source", "build", "engine"),
                        own,
                        List.of("workload", "policy", "checks", "$schema"))
                .flatMap(List::stream)
                .toList();
    }

    /** For a spec whose dataset, if it has one, is not looked at. */
    public TrialSpec read(Settings settings, Map<String, String> environment) {
        return read(settings, environment, _ -> false);
    }

    /** The predicate tells a trace with times, which is replayed unless other traffic is asked for. */
    public TrialSpec read(Settings settings, Map<String, String> environment, Predicate<Prompts> timedTrace) {
        Section root = settings.root(keys());
        if (this == QUALIFY) {
            QualificationReader.applyDefaults(settings, root);
        }
        if (this == ROUND
                && root.section("policy", PolicyReader.KEYS)
                        .get("primary_metric")
                        .isEmpty()) {
            settings.override("policy.primary_metric", "the default", "weighted_tiers");
        }
        TrialSpec shared = withoutSides(settings, root, environment, timedTrace);
        return switch (this) {
            case COMPARE ->
                shared.withSides(Stream.of(Side.BASELINE, Side.CANDIDATE)
                        .map(name -> SideReader.read(root, name, settings.folder()))
                        .toList());
            case ROUND -> shared.withSides(List.of(CampaignReader.baseline(root, settings.folder())));
            case ABLATE -> new AblationReader(root, settings.folder()).complete(shared);
            case QUALIFY -> new QualificationReader(root, settings.folder()).complete(shared);
        };
    }

    private TrialSpec withoutSides(
            Settings settings, Section root, Map<String, String> environment, Predicate<Prompts> timedTrace) {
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
                root.get("name").map(Value::text).orElse(kind()),
                seed,
                List.of(),
                workload,
                policy,
                ChecksReader.read(root.section("checks", ChecksReader.KEYS), requireNonNullElse(seed, 0L)));
    }

    /** Gives settings that have no seed this one. A run needs its seed before it is read, to draw its tasks. */
    public void seed(Settings settings, long drawn) {
        if (settings.root(keys())
                .section("workload", WorkloadReader.KEYS)
                .get("seed")
                .isEmpty()) {
            settings.override("workload.seed", "--seed", drawn);
        }
    }
}
