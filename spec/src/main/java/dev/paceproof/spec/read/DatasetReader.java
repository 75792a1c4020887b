package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.DatasetFacts;
import dev.paceproof.evidence.spec.DatasetOptions;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the keys of {@code workload} that concern a dataset, and has the dataset looked at. */
record DatasetReader(Section section, DatasetSources sources) {
    private static final List<Key<?>> ORIGINS =
            List.of(WorkloadKeys.DATASET, WorkloadKeys.HUB_DATASET, WorkloadKeys.PRESET);

    /** The prompts as they are where no dataset is named. */
    Prompts complete(Prompts synthetic) {
        List<Value> origins =
                ORIGINS.stream().flatMap(key -> section.get(key).stream()).toList();
        if (origins.size() > 1) {
            throw origins.getLast()
                    .error("cannot go with another source of prompts. Keep one of dataset, hub_dataset and preset.");
        }
        if (origins.isEmpty()) {
            WorkloadKeys.DATASET_KEYS.forEach(
                    key -> refuse(key, "has no effect without a dataset. Add --dataset, or remove it."));
            return synthetic;
        }
        DatasetOptions options = options(synthetic);
        Prompts unseen = new Prompts(
                synthetic.tiers(),
                synthetic.outputTokens(),
                synthetic.outputTokensGiven(),
                synthetic.lengthSpread(),
                synthetic.sharedPrefixTokens(),
                synthetic.prefixGroups(),
                synthetic.turns(),
                path(),
                section.orNull(WorkloadKeys.DATASET_FORMAT),
                new Prompts.Reading(options, DatasetFacts.ASSUMED));
        return unseen.with(new Prompts.Reading(options, sources.inspect(unseen)));
    }

    static boolean named(Section section) {
        return ORIGINS.stream().anyMatch(section::has);
    }

    static boolean tiersByColumn(Section section) {
        return section.given(WorkloadKeys.TIER_BY)
                .filter(by -> !by.strip().equalsIgnoreCase(DatasetOptions.Tiering.LENGTH))
                .isPresent();
    }

    private String path() {
        Value hub = section.get(WorkloadKeys.HUB_DATASET).orElse(null);
        if (hub == null) {
            refuse(
                    WorkloadKeys.DATASET_REVISION,
                    "has no effect without a hub dataset. Add --hub-dataset, or remove it.");
            return section.given(WorkloadKeys.PRESET)
                    .map(preset -> sources.preset(preset).toString())
                    .orElseGet(() -> section.read(WorkloadKeys.DATASET));
        }
        String repository = hub.text().strip();
        if (!repository.matches("\\w[\\w.-]{0,95}(/\\w[\\w.-]{0,95})?")) {
            throw hub.error("must be a dataset's name on the hub, such as openai/gsm8k.");
        }
        return sources.download(new DatasetSources.HubName(
                        repository,
                        section.read(WorkloadKeys.DATASET_REVISION),
                        section.orNull(WorkloadKeys.DATASET_SUBSET),
                        section.orNull(WorkloadKeys.DATASET_SPLIT)))
                .toString();
    }

    private DatasetOptions options(Prompts prompts) {
        SortedMap<String, String> columns = new TreeMap<>();
        WorkloadReader.fileThenFlag(section, WorkloadKeys.COLUMNS, (name, value) -> {
            String part =
                    name.strip().toLowerCase(Locale.ROOT).replace('-', '_').replace("max_tokens", "output_tokens");
            if (!DatasetOptions.PARTS.contains(part)) {
                throw value.error("names no part of a row. Write PART=NAME, where PART is one of "
                        + String.join(", ", DatasetOptions.PARTS) + ".");
            }
            columns.put(part, value.text().strip());
        });
        SortedMap<String, String> where = new TreeMap<>();
        WorkloadReader.fileThenFlag(
                section,
                WorkloadKeys.WHERE,
                (name, value) -> where.put(name.strip(), value.text().strip()));
        // A download holds only the files that were chosen.
        boolean local = !section.has(WorkloadKeys.HUB_DATASET);
        return new DatasetOptions(
                columns,
                where,
                local ? section.orNull(WorkloadKeys.DATASET_SPLIT) : null,
                local ? section.orNull(WorkloadKeys.DATASET_SUBSET) : null,
                section.orNull(WorkloadKeys.TIME_UNIT),
                section.orNull(WorkloadKeys.BLOCK_TOKENS),
                section.orNull(WorkloadKeys.SESSIONS),
                section.has(WorkloadKeys.TURNS),
                section.read(WorkloadKeys.THINK_TIME_SCALE),
                section.orNull(WorkloadKeys.PREFIX_CACHE),
                section.orNull(WorkloadKeys.SHUFFLE),
                section.orNull(WorkloadKeys.ROWS),
                tiering(prompts),
                overridden(),
                section.given(WorkloadKeys.FIXED_LENGTH).orElse(false),
                section.read(WorkloadKeys.EMBED_IMAGES));
    }

    private SortedSet<String> overridden() {
        SortedSet<String> fields = new TreeSet<>();
        Stream.of(WorkloadKeys.TEMPERATURE, WorkloadKeys.TOP_P, WorkloadKeys.TOP_K)
                .filter(section::has)
                .forEach(key -> fields.add(key.name()));
        if (section.has(WorkloadKeys.FIXED_LENGTH)) {
            fields.add("ignore_eos");
        }
        WorkloadReader.fileThenFlag(section, WorkloadKeys.EXTRA_BODY, (field, _) -> fields.add(field));
        return fields;
    }

    private DatasetOptions.@Nullable Tiering tiering(Prompts prompts) {
        Value by = section.get(WorkloadKeys.TIER_BY).orElse(null);
        if (by == null) {
            Stream.of(WorkloadKeys.TIERS, WorkloadKeys.ROWS_PER_TIER)
                    .forEach(key -> refuse(key, "has no effect until rows are sorted into tiers. Add --tier-by."));
            return null;
        }
        Integer rowsPerTier = section.orNull(WorkloadKeys.ROWS_PER_TIER);
        if (rowsPerTier != null) {
            Stream.of(WorkloadKeys.TIER_WEIGHTS, WorkloadKeys.ROWS)
                    .forEach(key ->
                            refuse(key, "cannot go with a set number of rows for each tier. Remove one of them."));
        }
        List<Double> weights = section.given(WorkloadKeys.TIER_WEIGHTS).orElse(List.of());
        if (!tiersByColumn(section)) {
            if (!section.has(WorkloadKeys.INPUT_TOKENS)) {
                throw by.error(
                        "is length, which needs each tier's longest prompt. Add them, as in --input-tokens 16384,32768.");
            }
            refuse(WorkloadKeys.TIERS, "names the values of a column. Tiers by length are given by --input-tokens.");
            return new DatasetOptions.Tiering(DatasetOptions.Tiering.LENGTH, prompts.tierNames(), weights, rowsPerTier);
        }
        List<String> names = section.given(WorkloadKeys.TIERS).orElse(List.of()).stream()
                .map(String::strip)
                .toList();
        if (names.size() > WorkloadKeys.MAX_TIERS || Set.copyOf(names).size() < names.size()) {
            refuse(WorkloadKeys.TIERS, "must list at most " + WorkloadKeys.MAX_TIERS + " different values.");
        }
        if (weights.size() != names.size()) {
            refuse(WorkloadKeys.TIER_WEIGHTS, "must have one weight for each tier that --tiers names, in its order.");
        }
        return new DatasetOptions.Tiering(by.text().strip(), names, weights, rowsPerTier);
    }

    private void refuse(Key<?> key, String problem) {
        WorkloadReader.needs(section, key, false, problem);
    }
}
