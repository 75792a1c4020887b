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
    private ChecksReader() {}

    static Checks read(Section section, long seed) {
        int reasoningTokens = section.read(ChecksKeys.REASONING_TOKENS);
        SuiteReader reader = new SuiteReader(seed, reasoningTokens);
        List<Value> named = section.read(ChecksKeys.SUITES).stream()
                .filter(value -> !value.text().equalsIgnoreCase("none"))
                .toList();
        if (named.size() > ChecksKeys.MOST_SUITES) {
            throw named.getFirst().error("lists more than " + ChecksKeys.MOST_SUITES + " suites. Join some.");
        }
        List<Suite> suites = named.stream().map(reader::read).distinct().toList();
        List<Task> canaries = suites.stream()
                .filter(suite -> suite.kind() == Suite.Kind.CANARIES)
                .flatMap(suite -> suite.tasks().stream())
                .toList();
        Checks checks = new Checks(
                section.read(ChecksKeys.CANARY_REPEATS),
                section.read(ChecksKeys.CANARY_CONCURRENCY),
                section.read(ChecksKeys.RIDERS),
                samplingPrompts(section),
                reasoningTokens,
                section.orNull(ChecksKeys.CONTEXT_TOKENS),
                canaries.isEmpty() ? builtInCanaries(reader) : canaries,
                suites.stream()
                        .filter(suite -> suite.kind() != Suite.Kind.CANARIES)
                        .toList(),
                section.read(ChecksKeys.COVERAGE));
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

    private static int samplingPrompts(Section section) {
        int prompts = section.read(ChecksKeys.SAMPLING_PROMPTS);
        if (prompts > 0 && prompts < ChecksKeys.FEWEST_SAMPLING_PROMPTS) {
            throw section.get(ChecksKeys.SAMPLING_PROMPTS)
                    .orElseThrow()
                    .error("is too few to show anything. Give " + ChecksKeys.FEWEST_SAMPLING_PROMPTS
                            + " or more, or 0 to leave the check out.");
        }
        return prompts;
    }
}
