package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads an ablation's own keys: its variants, named or made from factors. */
final class AblationReader {

    private final Section root;
    private final Path folder;
    private final ModelSources models;
    private final Labels labels = new Labels(Side.BASELINE);
    private final List<Side> sides = new ArrayList<>();

    AblationReader(Section root, Path folder, ModelSources models) {
        this.models = models;
        this.root = root;
        this.folder = folder;
    }

    TrialSpec complete(TrialSpec shared) {
        if (shared.policy().require() != Policy.Requirement.FASTER) {
            throw root.section(PolicyKeys.SECTION)
                    .get(PolicyKeys.REQUIRE)
                    .orElseThrow()
                    .error(
                            "must be faster in an ablation, whose winner is the fastest variant. Use `paceproof compare` for not-slower.");
        }
        sides.add(SideReader.read(root, JobKeys.BASELINE, folder, models));
        root.get(AblationKeys.VARIANTS)
                .ifPresent(map -> map.entries()
                        .forEach((label, value) ->
                                add(label, value, List.of(Section.of(value, "variants." + label, SideKeys.SIDE)))));
        Optional<Value> given = root.get(AblationKeys.FACTORS);
        Optional<Value> design = root.get(AblationKeys.DESIGN);
        if (given.isEmpty() && design.isPresent()) {
            throw design.get().error("has no effect without factors. Add some, or remove it.");
        }
        Optional<Factors> factors = given.map(map -> new Factors(map, root.read(AblationKeys.DESIGN)));
        Map<String, Map<String, String>> levels = new LinkedHashMap<>();
        for (Factors.Combination made :
                factors.map(all -> all.combinations(AblationKeys.MOST_VARIANTS)).orElse(List.of())) {
            add(made.label(), given.orElseThrow(), made.layers());
            levels.put(made.label(), made.levels());
        }
        if (sides.size() == 1) {
            throw root.error("has no variants. Add variants: {label: {args: [--flag]}}, or factors.");
        }
        int finalists = root.read(AblationKeys.FINALISTS);
        return shared.withSides(sides)
                .with(new Ablation(
                        Math.min(finalists, sides.size() - 1),
                        factors.map(Factors::described).orElse(List.of()),
                        levels));
    }

    private void add(String label, Value place, List<Section> layers) {
        if (sides.size() > AblationKeys.MOST_VARIANTS) {
            throw place.error(
                    "goes past the limit of " + AblationKeys.MOST_VARIANTS + " variants. Split the ablation.");
        }
        sides.add(SideReader.read(
                root,
                labels.claim(label, place),
                Stream.concat(Stream.of(root.section(JobKeys.BASELINE)), layers.stream())
                        .toList(),
                folder,
                models));
    }
}
