package dev.paceproof.judge.gates;

import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.GuardedSettings;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.Untested;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Fails an entry in a round whose server resolved another precision, KV cache type, context length, model or speculative
 * acceptance than the baseline's. In any other job such a change is what the user asked about. It goes by the server's word.
 */
final class SettingsGate {
    static final GateRule RULE = GateRule.single(GateId.SETTINGS, GateRule.Need.NO_FAILURE, SettingsGate::judge);

    private SettingsGate() {}

    private static Optional<Gate> judge(Comparison sides) {
        if (!(sides.evidence().spec().plan() instanceof JobPlan.CampaignRound)) {
            return Optional.empty();
        }
        List<Map<String, String>> baseline = settings(sides.evidence(), Side.BASELINE);
        List<Map<String, String>> candidate = settings(sides.evidence(), Side.CANDIDATE);
        if (baseline.size() < 2 || candidate.isEmpty()) {
            return Optional.of(
                    untested("It takes two launches of the baseline and one of the entry to compare their settings."));
        }
        SortedMap<String, String> steady = new TreeMap<>(baseline.getFirst());
        steady.entrySet()
                .removeIf(setting -> GuardedSettings.kind(setting.getKey()).isEmpty()
                        || baseline.stream()
                                .anyMatch(launch -> !setting.getValue().equals(launch.get(setting.getKey()))));
        List<String> changed = candidate.stream()
                .flatMap(launch -> changes(steady, launch))
                .distinct()
                .toList();
        if (!changed.isEmpty()) {
            return Optional.of(
                    Gate.failed("The candidate's server resolved " + String.join("; and ", changed) + ".", null)
                            .examining(candidate.size(), Gate.Unit.LAUNCHES));
        }
        if (steady.isEmpty()) {
            return Optional.of(untested(
                    "The baseline's server does not show the settings that it resolved, so they were not compared."));
        }
        Map<Boolean, String> byShown = Stream.of(GuardedSettings.Kind.values())
                .collect(Collectors.partitioningBy(
                        kind -> steady.keySet().stream()
                                .anyMatch(name -> GuardedSettings.kind(name).equals(Optional.of(kind))),
                        Collectors.mapping(GuardedSettings.Kind::words, Collectors.joining(", "))));
        Gate gate = Gate.passed("The candidate's server resolved the baseline's " + byShown.get(true) + ".")
                .examining(candidate.size(), Gate.Unit.LAUNCHES);
        return Optional.of(
                "".equals(byShown.get(false))
                        ? gate
                        : gate.leaving(
                                Untested.Behaviour.SERVER_SETTINGS,
                                "The baseline's server does not show its " + byShown.get(false) + "."));
    }

    /** A baseline that does not speculate has no method of acceptance, and the made-up one is then the only change. */
    private static Stream<String> changes(Map<String, String> steady, Map<String, String> launch) {
        return Stream.concat(
                        steady.keySet().stream(),
                        launch.keySet().stream().filter(name -> "synthetic".equals(launch.get(name))))
                .filter(name -> !Objects.equals(steady.get(name), launch.get(name)))
                .flatMap(name -> GuardedSettings.kind(name).stream()
                        .map(kind -> "another " + kind.words() + ": " + name + " is "
                                + launch.getOrDefault(name, "not shown") + ", and "
                                + steady.getOrDefault(name, "not shown") + " on the baseline"));
    }

    private static Gate untested(String reason) {
        return Gate.untested(Untested.Behaviour.SERVER_SETTINGS, reason).examining(0, Gate.Unit.LAUNCHES);
    }

    /** The baseline's opening launch stands in its own block and beside each screen, and counts once. */
    private static List<Map<String, String>> settings(TrialEvidence evidence, String side) {
        Map<Instant, Map<String, String>> byStart = new TreeMap<>();
        evidence.launches(side)
                .forEach(launch -> Optional.ofNullable(launch.record().survey())
                        .ifPresent(survey -> byStart.put(launch.record().startedAt(), survey.settings())));
        return List.copyOf(byStart.values());
    }
}
