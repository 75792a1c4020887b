package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.GateNames;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.suite.SuiteReader;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the {@code checks} section, and the suites that it names. */
final class ChecksReader {
    static final List<String> KEYS = List.of(
            "canary_repeats",
            "canary_concurrency",
            "riders",
            "sampling_prompts",
            "reasoning_tokens",
            "context_tokens",
            "suites");
    private static final int MOST_SUITES = 16;

    /** With fewer, even an engine that never samples would pass. */
    private static final int FEWEST_SAMPLING_PROMPTS = 10;

    private ChecksReader() {}

    static Checks read(Section section, long seed) {
        int reasoningTokens = section.integer("reasoning_tokens", 0, 1 << 17, 0);
        SuiteReader reader = new SuiteReader(seed, reasoningTokens);
        List<Value> named = section.get("suites").map(Value::commaSeparated).orElse(List.of()).stream()
                .filter(value -> !value.text().equalsIgnoreCase("none"))
                .toList();
        if (named.size() > MOST_SUITES) {
            throw named.getFirst().error("lists more than " + MOST_SUITES + " suites. Join some.");
        }
        List<Suite> suites = named.stream().map(reader::read).distinct().toList();
        List<Task> canaries = suites.stream()
                .filter(suite -> suite.kind() == Suite.Kind.CANARIES)
                .flatMap(suite -> suite.tasks().stream())
                .toList();
        Checks checks = new Checks(
                section.integer("canary_repeats", 1, 10_000, 2),
                section.integer("canary_concurrency", 1, 1000, 4),
                section.integer("riders", 0, 1000, 2),
                section.get("sampling_prompts")
                        .map(ChecksReader::samplingPrompts)
                        .orElse(30),
                reasoningTokens,
                section.get("context_tokens")
                        .map(value -> value.integer(32, 1 << 24))
                        .orElse(null),
                canaries.isEmpty() ? builtInCanaries(reader) : canaries,
                suites.stream()
                        .filter(suite -> suite.kind() != Suite.Kind.CANARIES)
                        .toList());
        Set<String> gates = new HashSet<>(GateNames.ALL);
        Stream.concat(
                        checks.canaries().stream().map(Task::id),
                        checks.suites().stream().map(Suite::name))
                .forEach(name -> {
                    if (!gates.add(name)) {
                        throw named.getFirst()
                                .error("would make two gates called " + name
                                        + ". Give the suite another name, or the canary another id.");
                    }
                });
        return checks;
    }

    /** Whether the canaries are the built-in ones, and so were not asked for by name. */
    static boolean usualCanaries(Checks checks, long seed) {
        return checks.canaries().equals(builtInCanaries(new SuiteReader(seed, checks.reasoningTokens())));
    }

    private static List<Task> builtInCanaries(SuiteReader reader) {
        return reader.read(Value.ofFlag("--suites", SuiteReader.CANARIES)).tasks();
    }

    private static int samplingPrompts(Value value) {
        int prompts = value.integer(0, 10_000);
        if (prompts > 0 && prompts < FEWEST_SAMPLING_PROMPTS) {
            throw value.error("is too few to show anything. Give " + FEWEST_SAMPLING_PROMPTS
                    + " or more, or 0 to leave the check out.");
        }
        return prompts;
    }
}
