package dev.paceproof.spec.read;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.spec.HubModel;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a job's file and flags into a spec with every default resolved. */
public record JobReader(Job job) {

    /** The name of its file's schema. */
    public String schema() {
        return (job == Job.ROUND ? "campaign" : job.kind()) + ".schema.json";
    }

    /** For a spec whose dataset, if it has one, is not looked at. */
    public TrialSpec read(Settings settings, Map<String, String> environment) {
        return read(settings, environment, DatasetSources.UNREAD);
    }

    public TrialSpec read(Settings settings, Map<String, String> environment, DatasetSources datasets) {
        Section root = settings.root(SpecKeys.of(job));
        if (job == Job.QUALIFY) {
            applyDefaults(root, Key.Use.QUALIFY);
        } else if (job == Job.ROUND) {
            applyDefaults(root, Key.Use.CAMPAIGN);
        } else if (job == Job.TRY || job == Job.BISECT || job == Job.TUNE) {
            // Launches of different hours are set side by side, so all must have the same load.
            settings.override(PolicyKeys.FIT_LOAD, job.kind(), false);
        }
        TrialSpec shared = withoutSides(settings, root, environment, datasets);
        Section policy = root.section(PolicyKeys.SECTION);
        if (shared.policy().untimed() && job != Job.COMPARE) {
            throw policy.get(PolicyKeys.TIMING)
                    .orElseThrow()
                    .error(
                            "is for a comparison, since this job decides by speed. Remove it, or use `paceproof compare`.");
        }
        if (shared.policy().quick() && job != Job.COMPARE) {
            throw policy.get(PolicyKeys.QUICK)
                    .orElseThrow()
                    .error("is for a comparison. Remove it; an ablation's first look is --screen.");
        }
        if (Boolean.TRUE.equals(shared.policy().interleave()) && job != Job.COMPARE) {
            throw policy.get(PolicyKeys.INTERLEAVE)
                    .orElseThrow()
                    .error(
                            "is for a comparison, which has two sides and no more. Remove it, or use `paceproof compare`.");
        }
        policy.section(PolicyKeys.DAMAGE)
                .get(PolicyKeys.MAX_ACCURACY_DROP)
                .filter(_ -> shared.checks().suites().stream().noneMatch(suite -> suite.kind() == Suite.Kind.QUALITY))
                .ifPresent(value -> {
                    throw value.error(
                            "cannot be measured with no quality suite. Add --suites quality (checks.suites), or remove it.");
                });
        // Each model is pinned once, so that a branch which moves meanwhile cannot give two sides two commits.
        Map<List<Object>, HubModel> pinned = new HashMap<>();
        ModelSources models = (repository, revision, globs) -> pinned.computeIfAbsent(
                List.of(repository, revision, globs), _ -> datasets.pin(repository, revision, globs));
        TrialSpec spec = switch (job) {
            case COMPARE ->
                shared.withSides(Stream.of(JobKeys.BASELINE, JobKeys.CANDIDATE)
                        .map(side -> SideReader.read(root, side, settings.folder(), models))
                        .toList());
            case ROUND -> shared.withSides(List.of(CampaignReader.baseline(root, settings.folder(), models)));
            case TRY -> new SearchReader(root, settings.folder(), models).attempt(shared);
            case BISECT -> new SearchReader(root, settings.folder(), models).bisection(shared);
            case TUNE -> new SearchReader(root, settings.folder(), models).tuning(shared);
            case ABLATE -> new AblationReader(root, settings.folder(), models).complete(shared);
            case QUALIFY -> new QualificationReader(root, settings.folder(), models).complete(shared);
        };
        requireMeasurable(spec, policy);
        return spec;
    }

    private static void requireMeasurable(TrialSpec spec, Section policy) {
        Ceilings ceilings = spec.policy().ceilings();
        if (spec.policy().primaryMetric() == Policy.PrimaryMetric.GOODPUT
                && (spec.workload().traffic().scheduled()
                        || (ceilings.tiers().isEmpty()
                                && ceilings.latency()
                                        .equals(PolicyKeys.USUAL.ceilings().latency())))) {
            throw policy.get(PolicyKeys.PRIMARY_METRIC)
                    .orElseThrow()
                    .error(
                            "needs a ceiling on latency, such as --ttft-p99 2s, and a load by concurrency, with no rate or trace.");
        }
        for (Side side : spec.possibleSides()) {
            String lack = switch (spec.policy().primaryMetric()) {
                case COST_PER_MILLION_TOKENS ->
                    side.hosting().pricePerHour() == null
                            ? "has no price. Set engine.price_per_hour, or each side's."
                            : "";
                case JOULES_PER_TOKEN ->
                    !side.launched() || side.runsElsewhere()
                            ? "runs where its energy cannot be read. Launch it on this host, or choose another metric."
                            : "";
                default -> "";
            };
            if (!lack.isEmpty()) {
                throw policy.get(PolicyKeys.PRIMARY_METRIC)
                        .orElseThrow()
                        .error("cannot be measured: " + Format.quoted(side.name()) + " " + lack);
            }
        }
    }

    static void applyDefaults(Section root, Key.Use use) {
        Stream.of(WorkloadKeys.SECTION, PolicyKeys.SECTION, ChecksKeys.SECTION)
                .forEach(group -> root.section(group).applyDefaults(use));
    }

    private TrialSpec withoutSides(
            Settings settings, Section root, Map<String, String> environment, DatasetSources datasets) {
        Section load = root.section(WorkloadKeys.SECTION);
        Long seed = load.orNull(WorkloadKeys.SEED);
        Prompts prompts = WorkloadReader.prompts(load, datasets);
        WorkloadReader.replayUnlessOtherTraffic(settings, load, prompts);
        Workload workload = WorkloadReader.read(load, environment, prompts);
        Policy policy = PolicyReader.read(root.section(PolicyKeys.SECTION), workload);
        load.get(WorkloadKeys.REQUESTS).ifPresent(value -> value.integer(1, WorkloadKeys.MAX_REQUESTS_PER_LAUNCH));
        load.get(WorkloadKeys.TEMPERATURE)
                .filter(value -> WorkloadKeys.TEMPERATURE.read(value) > 0 && policy.fidelity() == Policy.Fidelity.EXACT)
                .ifPresent(value -> {
                    throw value.error("must be 0 under exact fidelity, because sampled answers differ by chance.");
                });
        if (prompts.facts().sampled() && policy.fidelity() == Policy.Fidelity.EXACT) {
            throw new InputException(
                    "The dataset's rows set a temperature, and sampled answers differ by chance. Under exact fidelity, add --temperature 0.");
        }
        load.get(WorkloadKeys.ROWS)
                .filter(_ -> prompts.facts().rows() > WorkloadKeys.MAX_REQUESTS_PER_LAUNCH)
                .ifPresent(value -> value.integer(1, WorkloadKeys.MAX_REQUESTS_PER_LAUNCH));
        return new TrialSpec(
                root.given(JobKeys.NAME).orElse(job.kind()),
                seed,
                List.of(),
                workload,
                policy,
                ChecksReader.read(root.section(ChecksKeys.SECTION), requireNonNullElse(seed, 0L)));
    }

    /** Gives settings that have no seed this one. A run needs its seed before it is read, to draw its tasks. */
    public void seed(Settings settings, long drawn) {
        if (settings.root(SpecKeys.of(job))
                .section(WorkloadKeys.SECTION)
                .get(WorkloadKeys.SEED)
                .isEmpty()) {
            settings.override(WorkloadKeys.SEED, "--seed", drawn);
        }
    }

    /** The engine whose built-in flags a tuning's settings ask for. */
    public Optional<Value> space(Settings settings) {
        return settings.root(SpecKeys.of(Job.TUNE)).get(SearchKeys.SPACE);
    }
}
