package dev.paceproof.spec.read;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads a job's file and flags into a spec with every default resolved. */
public record JobReader(Job job) {
    /** A trial's requests are held in memory while it is judged. */
    private static final int MAX_REQUESTS_PER_LAUNCH = 100_000;

    /** The name of its file's schema. */
    public String schema() {
        return (job == Job.ROUND ? "campaign" : job.kind()) + ".schema.json";
    }

    List<String> keys() {
        List<String> own = switch (job) {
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
        if (job == Job.QUALIFY) {
            QualificationReader.applyDefaults(settings, root);
        }
        if (job == Job.ROUND
                && root.section("policy", PolicyReader.KEYS)
                        .get("primary_metric")
                        .isEmpty()) {
            settings.override("policy.primary_metric", "the default", "weighted_tiers");
        }
        TrialSpec shared = withoutSides(settings, root, environment, timedTrace);
        return switch (job) {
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
                root.get("name").map(Value::text).orElse(job.kind()),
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
