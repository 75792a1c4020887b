package dev.paceproof.spec.read;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Reads a qualification's own keys. */
final class QualificationReader {
    static final List<String> KEYS = List.of(
            "references",
            "fidelity_reference",
            "candidate",
            "shipped",
            "artifact",
            "metadata",
            "startup",
            "chat",
            "throughput",
            "collect",
            "smoke",
            "targets");
    static final List<String> STARTUP_KEYS = List.of("repeats", "weights", "cache");
    static final List<String> CHAT_KEYS = List.of("prompts", "repeats", "warmups", "max_tokens");
    static final List<String> GRID_KEYS = List.of("input_tokens", "concurrency", "output_tokens", "requests_per_slot");

    private static final int MOST_REFERENCES = 16;
    private static final int MOST_LISTED = 64;
    private static final List<String> PROMPTS = List.of(
            "Why does ice float on water? Answer in two sentences.",
            "Write a Python function that counts the vowels in a string.",
            "What is the capital of Portugal?");

    private enum Pages {
        COLD,
        WARM
    }

    private enum Cache {
        EMPTY,
        FILLED
    }

    private final Section root;
    private final Path folder;

    QualificationReader(Section root, Path folder) {
        this.root = root;
        this.folder = folder;
    }

    /** Where a qualification's defaults differ from a comparison's. */
    static void applyDefaults(Settings settings, Section root) {
        if (root.section("policy", PolicyReader.KEYS).get("require").isEmpty()) {
            settings.override("policy.require", "the default", "not-slower");
        }
        if (root.section("checks", ChecksReader.KEYS).get("suites").isEmpty()) {
            settings.override("checks.suites", "the default", "protocol,quality");
        }
    }

    TrialSpec complete(TrialSpec shared) {
        List<Side> sides = references();
        List<String> references = sides.stream().map(Side::name).toList();
        List<Section> layers = new ArrayList<>();
        root.get("artifact").ifPresent(value -> layers.add(Section.of(value.under("artifact"), "", SideReader.KEYS)));
        layers.add(root.section(Side.CANDIDATE, SideReader.KEYS));
        sides.add(SideReader.read(root, Side.CANDIDATE, layers, folder));
        if (root.get(Qualification.SHIPPED).isPresent()) {
            layers.add(root.section(Qualification.SHIPPED, SideReader.KEYS));
            sides.add(SideReader.read(root, Qualification.SHIPPED, layers, folder));
        }
        Section targets = root.section("targets", TargetsReader.KEYS);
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
        root.get("metadata")
                .ifPresent(map -> map.entries().forEach((key, value) -> metadata.put(key, value.jsonAsTyped())));
        return spec.with(new Qualification(
                references,
                startup,
                chat,
                grid(shared.workload()),
                TargetsReader.read(targets, spec, startup, chat),
                targets.get("same_artifact").map(Value::yesOrNo).orElse(false),
                metadata,
                command("collect"),
                command("smoke"),
                folder.toString()));
    }

    private List<Side> references() {
        Map<String, Value> given = root.get("references").map(Value::entries).orElse(Map.of());
        if (given.isEmpty() || given.size() > MOST_REFERENCES) {
            throw root.error(
                    "needs 1 to " + MOST_REFERENCES + " references, such as references: {stock: {command: …}}.");
        }
        Labels labels = new Labels(Side.CANDIDATE, Qualification.SHIPPED);
        List<Side> sides = new ArrayList<>();
        given.forEach((label, value) -> sides.add(SideReader.read(
                root,
                labels.claim(label, value),
                List.of(Section.of(value, "references." + label, SideReader.KEYS)),
                folder)));
        root.get("fidelity_reference").ifPresent(named -> {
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
        Section section = root.section("startup", STARTUP_KEYS);
        List<Pages> pages = listed(
                section,
                "weights",
                value -> value.choice(Pages.class),
                candidate.weights().isEmpty() ? List.of(Pages.WARM) : List.of(Pages.values()));
        if (candidate.weights().isEmpty() && pages.contains(Pages.COLD)) {
            throw section.get("weights")
                    .orElseThrow()
                    .error(
                            "cannot be cold, since no file is named to evict. List the model's files under engine.weights.");
        }
        List<Cache> caches = listed(section, "cache", value -> value.choice(Cache.class), List.of(Cache.values()));
        List<StartState> states = pages.stream()
                .flatMap(weights -> caches.stream()
                        .map(cache -> new StartState(
                                StartState.Weights.valueOf(weights.name()), StartState.Cache.valueOf(cache.name()))))
                .filter(state -> !state.equals(StartState.STEADY) && candidate.launched())
                .toList();
        return new Qualification.Startup(section.integer("repeats", 0, 100, 2), states);
    }

    private Qualification.Chat chat(Checks checks) {
        Section section = root.section("chat", CHAT_KEYS);
        List<String> prompts = section.get("prompts")
                .map(list -> {
                    List<String> texts = list.items().stream().map(Value::text).toList();
                    if (texts.isEmpty()
                            || texts.size() > MOST_LISTED
                            || texts.stream().anyMatch(String::isBlank)) {
                        throw list.error("must list 1 to " + MOST_LISTED + " prompts, none of them blank.");
                    }
                    return texts;
                })
                .orElse(PROMPTS);
        return new Qualification.Chat(
                prompts,
                section.integer("repeats", 0, 1000, 2),
                section.integer("warmups", 0, 1000, 1),
                section.integer("max_tokens", 1, 1 << 20, 64 + checks.reasoningTokens()));
    }

    private Qualification.Grid grid(Workload workload) {
        Section section = root.section("throughput", GRID_KEYS);
        int slots = requireNonNullElse(workload.traffic().concurrency(), 1);
        int perSlot = section.integer("requests_per_slot", 0, 100, 2);
        List<Integer> lengths = listed(
                section,
                "input_tokens",
                value -> value.integer(1, 1 << 20),
                workload.prompts().tiers().stream()
                        .map(Prompts.Tier::inputTokens)
                        .toList());
        return new Qualification.Grid(
                perSlot == 0 ? List.of() : lengths,
                listed(
                        section,
                        "concurrency",
                        value -> value.integer(1, 1024),
                        List.of(1, slots > 1 ? Math.min(slots, 1024) : 4)),
                section.integer("output_tokens", 1, 1 << 20, workload.prompts().outputTokens()),
                perSlot);
    }

    private List<String> command(String key) {
        return root.get(key)
                .map(value -> {
                    List<String> words = SideReader.words(value);
                    if (words.isEmpty()) {
                        throw value.error("names no program to run.");
                    }
                    return words;
                })
                .orElse(List.of());
    }

    private static <T> List<T> listed(Section section, String key, Function<Value, T> read, List<T> usual) {
        return section.get(key)
                .map(list -> {
                    List<T> items =
                            list.commaSeparated().stream().map(read).distinct().toList();
                    if (items.isEmpty() || items.size() > MOST_LISTED) {
                        throw list.error("must list 1 to " + MOST_LISTED + " values.");
                    }
                    return items;
                })
                .orElse(usual);
    }
}
