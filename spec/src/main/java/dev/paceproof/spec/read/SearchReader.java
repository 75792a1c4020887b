package dev.paceproof.spec.read;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.BisectPlan;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.TunePlan;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the own keys of try, bisect and tune. What a repository or a ledger must add is left to the command. */
record SearchReader(Section root, Path folder, ModelSources models) {
    private static final int FEWEST_SCREENS = 3;

    /** A comparison of the file's baseline with the change, which a ledger then makes an attempt of. */
    TrialSpec attempt(TrialSpec shared) {
        requireFaster(shared);
        root.inFile(JobKeys.CANDIDATE.key()).ifPresent(value -> {
            throw value.error(
                    "is not for try, which takes the working tree or --candidate. Remove it, or use `paceproof compare`.");
        });
        return shared.withSides(List.of(
                SideReader.read(root, JobKeys.BASELINE, folder, models),
                SideReader.read(
                        root,
                        Side.CANDIDATE,
                        List.of(root.section(JobKeys.BASELINE), root.section(JobKeys.CANDIDATE)),
                        folder,
                        models)));
    }

    /** With no versions, its one side is the engine that every commit is built into. */
    TrialSpec bisection(TrialSpec shared) {
        requireFaster(shared);
        Labels labels = new Labels();
        Optional<Value> listed = root.get(SearchKeys.VERSIONS);
        List<Side> versions = listed.map(Value::entries).orElse(Map.of()).entrySet().stream()
                .map(version -> SideReader.read(
                        root,
                        labels.claim(version.getKey(), version.getValue()),
                        List.of(Section.of(version.getValue(), "versions." + version.getKey(), SideKeys.SIDE)),
                        folder,
                        models))
                .toList();
        if (listed.isPresent() && (versions.size() < 2 || versions.size() > BisectPlan.MOST_VERSIONS)) {
            throw listed.get()
                    .error("must list 2 to " + BisectPlan.MOST_VERSIONS
                            + " versions, from the good one to the bad one.");
        }
        if (!shared.policy().ceilings().equals(PolicyKeys.USUAL.ceilings())
                && shared.policy().primaryMetric() != Policy.PrimaryMetric.GOODPUT) {
            throw root.error(
                    "has ceilings, which a bisection does not look for. Remove them, and make that latency the primary_metric.");
        }
        return shared.withSides(List.of(
                        versions.isEmpty()
                                ? SideReader.read(root, "engine", List.of(), folder, models)
                                : versions.getFirst()))
                .with(new BisectPlan(versions));
    }

    /** With no factors, the plan has none. */
    TrialSpec tuning(TrialSpec shared) {
        requireFaster(shared);
        root.get(AblationKeys.VARIANTS).ifPresent(value -> {
            throw value.error("is not searched by tune. Write them as the levels of one factor.");
        });
        Side base = SideReader.read(root, JobKeys.BASELINE, folder, models);
        if (!base.launched()) {
            throw root.error("has a url as its baseline, whose flags Paceproof cannot change. Give a command.");
        }
        int launches = root.read(SearchKeys.MAX_LAUNCHES);
        int fewest = FEWEST_SCREENS + 2 * shared.policy().minPairs();
        if (launches < fewest) {
            throw new InputException("The budget of " + launches + " launches is too small: the proof alone takes "
                    + 2 * shared.policy().minPairs() + " launches. Raise --max-launches (max_launches) to " + fewest
                    + " or more.");
        }
        List<TunePlan.Factor> factors = root.get(AblationKeys.FACTORS)
                .map(map -> new Factors(map, Factors.Design.GRID)
                        .searched(
                                base,
                                level -> SideReader.read(
                                        root,
                                        Side.BASELINE,
                                        List.of(root.section(JobKeys.BASELINE), level),
                                        folder,
                                        models)))
                .orElse(List.of());
        return shared.withSides(List.of(base)).with(new TunePlan(base, factors, launches));
    }

    private void requireFaster(TrialSpec shared) {
        if (shared.policy().require() != Policy.Requirement.FASTER) {
            throw root.section(PolicyKeys.SECTION)
                    .get(PolicyKeys.REQUIRE)
                    .orElseThrow()
                    .error("must be faster in this job. Use `paceproof compare` for not-slower.");
        }
    }
}
