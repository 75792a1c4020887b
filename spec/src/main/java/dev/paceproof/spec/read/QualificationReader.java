package dev.paceproof.spec.read;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.read.QualificationKeys.Cache;
import dev.paceproof.spec.read.QualificationKeys.Pages;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Reads a qualification's own keys. */
final class QualificationReader {
    private static final List<String> PROMPTS = List.of(
            "Why does ice float on water? Answer in two sentences.",
            "Write a Python function that counts the vowels in a string.",
            "What is the capital of Portugal?");

    private final Section root;
    private final Path folder;
    private final ModelSources models;

    QualificationReader(Section root, Path folder, ModelSources models) {
        this.models = models;
        this.root = root;
        this.folder = folder;
    }

    TrialSpec complete(TrialSpec shared) {
        List<Side> sides = references();
        List<String> references = sides.stream().map(Side::name).toList();
        List<Section> layers = new ArrayList<>();
        root.get(QualificationKeys.ARTIFACT)
                .ifPresent(value -> layers.add(Section.of(value.under(SideKeys.ARTIFACT.name()), "", SideKeys.SIDE)));
        layers.add(root.section(JobKeys.CANDIDATE));
        sides.add(SideReader.read(root, Side.CANDIDATE, layers, folder, models));
        if (root.has(QualificationKeys.SHIPPED.key())) {
            layers.add(root.section(QualificationKeys.SHIPPED));
            sides.add(SideReader.read(root, Qualification.SHIPPED, layers, folder, models));
        }
        Section targets = root.section(TargetKeys.SECTION);
        TrialSpec spec = new TrialSpec(
                shared.name(),
                shared.seed(),
                sides,
                shared.workload(),
                TargetsReader.withCeilings(shared.policy(), targets),
                shared.checks());
        Qualification.Startup startup = startup(spec.side(Side.CANDIDATE));
        Qualification.Chat chat = chat(shared.checks());
        SortedMap<String, JsonNode> metadata = new TreeMap<>();
        root.get(QualificationKeys.METADATA)
                .ifPresent(map -> map.entries().forEach((key, value) -> metadata.put(key, value.jsonAsTyped())));
        return spec.with(new Qualification(
                references,
                startup,
                chat,
                grid(shared.workload()),
                TargetsReader.read(targets, spec, startup, chat),
                targets.read(TargetKeys.SAME_ARTIFACT),
                metadata,
                command(QualificationKeys.COLLECT),
                command(QualificationKeys.SMOKE),
                folder.toString()));
    }

    private List<Side> references() {
        Map<String, Value> given = root.given(QualificationKeys.REFERENCES).orElse(Map.of());
        if (given.isEmpty() || given.size() > QualificationKeys.MOST_REFERENCES) {
            throw root.error("needs 1 to " + QualificationKeys.MOST_REFERENCES
                    + " references, such as references: {stock: {command: …}}.");
        }
        Labels labels = new Labels(Side.CANDIDATE, Qualification.SHIPPED);
        List<Side> sides = new ArrayList<>();
        given.forEach((label, value) -> sides.add(SideReader.read(
                root,
                labels.claim(label, value),
                List.of(Section.of(value, "references." + label, SideKeys.SIDE)),
                folder,
                models)));
        root.get(QualificationKeys.FIDELITY_REFERENCE).ifPresent(named -> {
            Side trusted = sides.stream()
                    .filter(side -> side.name().equalsIgnoreCase(named.text().strip()))
                    .findFirst()
                    .orElseThrow(() ->
                            named.error("names no reference. They are " + String.join(", ", given.keySet()) + "."));
            sides.remove(trusted);
            sides.addFirst(trusted);
        });
        return sides;
    }

    private Qualification.Startup startup(Side candidate) {
        Section section = root.section(QualificationKeys.STARTUP);
        List<Pages> pages = listed(
                section,
                QualificationKeys.WEIGHTS,
                !candidate.hasWeights() ? List.of(Pages.WARM) : List.of(Pages.values()));
        if (!candidate.hasWeights() && pages.contains(Pages.COLD)) {
            throw section.get(QualificationKeys.WEIGHTS)
                    .orElseThrow()
                    .error(
                            "cannot be cold, since no file is named to evict. List the model's files under engine.weights.");
        }
        List<Cache> caches = listed(section, QualificationKeys.CACHE, List.of(Cache.values()));
        List<StartState> states = pages.stream()
                .flatMap(weights -> caches.stream()
                        .map(cache -> new StartState(
                                StartState.Weights.valueOf(weights.name()), StartState.Cache.valueOf(cache.name()))))
                .filter(state -> !state.equals(StartState.STEADY) && candidate.launched())
                .toList();
        return new Qualification.Startup(section.read(QualificationKeys.STARTS), states);
    }

    private Qualification.Chat chat(Checks checks) {
        Section section = root.section(QualificationKeys.CHAT);
        List<String> prompts = section.get(QualificationKeys.PROMPTS)
                .map(list -> {
                    List<String> texts = QualificationKeys.PROMPTS.read(list);
                    if (texts.isEmpty()
                            || texts.size() > QualificationKeys.MOST_LISTED
                            || texts.stream().anyMatch(String::isBlank)) {
                        throw list.error(
                                "must list 1 to " + QualificationKeys.MOST_LISTED + " prompts, none of them blank.");
                    }
                    return texts;
                })
                .orElse(PROMPTS);
        return new Qualification.Chat(
                prompts,
                section.read(QualificationKeys.CHAT_REPEATS),
                section.read(QualificationKeys.WARMUPS),
                section.given(QualificationKeys.MAX_TOKENS).orElse(64 + checks.reasoningTokens()));
    }

    private Qualification.Grid grid(Workload workload) {
        Section section = root.section(QualificationKeys.THROUGHPUT);
        int slots = requireNonNullElse(workload.traffic().concurrency(), 1);
        int perSlot = section.read(QualificationKeys.REQUESTS_PER_SLOT);
        List<Integer> lengths = listed(
                section,
                QualificationKeys.INPUT_TOKENS,
                workload.prompts().tiers().stream()
                        .map(Prompts.Tier::inputTokens)
                        .toList());
        return new Qualification.Grid(
                perSlot == 0 ? List.of() : lengths,
                listed(
                        section,
                        QualificationKeys.CONCURRENCY,
                        List.of(1, slots > 1 ? Math.min(slots, QualificationKeys.MOST_SLOTS) : 4)),
                section.given(QualificationKeys.OUTPUT_TOKENS)
                        .orElse(workload.prompts().outputTokens()),
                perSlot);
    }

    private List<String> command(Key<List<String>> key) {
        return root.get(key)
                .map(value -> {
                    List<String> words = key.read(value);
                    if (words.isEmpty()) {
                        throw value.error("names no program to run.");
                    }
                    return words;
                })
                .orElse(List.of());
    }

    private static <T> List<T> listed(Section section, Key<List<T>> key, List<T> usual) {
        return section.get(key)
                .map(list -> {
                    List<T> items = key.read(list).stream().distinct().toList();
                    if (items.isEmpty() || items.size() > QualificationKeys.MOST_LISTED) {
                        throw list.error("must list 1 to " + QualificationKeys.MOST_LISTED + " values.");
                    }
                    return items;
                })
                .orElse(usual);
    }
}
