package dev.paceproof.judge.compare;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.verdict.Difference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What differs between the sides, from what was captured and not from what the spec says. */
public final class Differences {
    private Differences() {}

    public static List<Difference> of(TrialEvidence evidence) {
        Map<String, Set<String>> baseline = facts(evidence, Side.BASELINE);
        Map<String, Set<String>> candidate = facts(evidence, Side.CANDIDATE);
        Set<String> subjects = new LinkedHashSet<>(baseline.keySet());
        subjects.addAll(candidate.keySet());
        Stream<Difference> captured = subjects.stream()
                .map(subject ->
                        new Difference(subject, only(baseline, candidate, subject), only(candidate, baseline, subject)))
                .filter(difference -> difference.baseline() != null || difference.candidate() != null);
        return Stream.concat(captured, SettingDifferences.of(evidence).stream()).toList();
    }

    private static @Nullable String only(Map<String, Set<String>> own, Map<String, Set<String>> other, String subject) {
        List<String> values = own.getOrDefault(subject, Set.of()).stream()
                .filter(value -> !other.getOrDefault(subject, Set.of()).contains(value))
                .toList();
        return values.isEmpty() ? null : String.join(" ", values);
    }

    /** A subject can have several values, one from each process of the tree. */
    private static Map<String, Set<String>> facts(TrialEvidence evidence, String name) {
        Map<String, Set<String>> facts = new LinkedHashMap<>();
        BiConsumer<String, @Nullable String> note = (subject, value) -> {
            if (value != null) {
                facts.computeIfAbsent(subject, _ -> new LinkedHashSet<>()).add(value);
            }
        };
        Side side = evidence.spec().side(name);
        note.accept("url", side.url().orElse(null));
        // A side that never came up has nothing captured, and is then described by its spec, as the other must be.
        boolean captured = evidence.spec().sides().stream()
                .allMatch(each ->
                        each.launched() && !processes(evidence, each.name()).isEmpty());
        for (ProcessIdentity process : captured
                ? processes(evidence, name)
                : List.of(new ProcessIdentity("", null, side.command(), side.env()))) {
            options(process.arguments()).forEach(option -> note.accept("arguments", option));
            note.accept(
                    "running executable",
                    process.executableSha256() == null
                            ? null
                            : process.executable() + " " + hash(process.executableSha256()));
            requireNonNullElse(process.env(), Map.<String, String>of())
                    .forEach((variable, value) -> note.accept("env " + variable, value));
        }
        Fingerprint fingerprint = evidence.identity().sides().get(name);
        if (fingerprint != null) {
            fingerprint.files().forEach((roleAndPath, sha256) -> {
                String[] parts = roleAndPath.split(" ", 2);
                note.accept(parts[0], parts[parts.length - 1] + " " + hash(sha256));
            });
        }
        if (evidence.spec().sides().stream()
                .allMatch(each -> evidence.engine(each.name()).isPresent())) {
            Capabilities engine = evidence.engine(name).orElseThrow();
            note.accept("engine", engine.dialect());
            note.accept("engine version", engine.version());
            note.accept("model", engine.model());
            note.accept("context", Objects.toString(engine.contextTokens(), null));
        }
        return facts;
    }

    private static List<ProcessIdentity> processes(TrialEvidence evidence, String side) {
        return evidence.launches(side).stream()
                .map(launch -> launch.record().processes())
                .filter(processes -> !processes.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Keeps each flag together with the values that follow it. */
    private static List<String> options(List<String> arguments) {
        List<String> options = new ArrayList<>();
        for (String argument : arguments) {
            if (!options.isEmpty() && options.getLast().startsWith("-") && !argument.matches("(?s)-\\D.*")) {
                options.add(options.removeLast() + " " + ShellWords.quote(argument));
            } else {
                options.add(argument.startsWith("-") ? argument : ShellWords.quote(argument));
            }
        }
        return options;
    }

    private static String hash(String sha256) {
        return "(" + sha256.substring(0, Math.min(12, sha256.length())) + ")";
    }
}
