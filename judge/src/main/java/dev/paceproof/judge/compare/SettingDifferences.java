package dev.paceproof.judge.compare;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Survey;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.verdict.Difference;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What the two servers say that they resolved differently. It needs no sight of their processes, so it works behind URLs. */
final class SettingDifferences {
    private static final int MOST_SHOWN = 40;

    private SettingDifferences() {}

    static List<Difference> of(TrialEvidence evidence) {
        List<Survey> baseline = surveys(evidence, Side.BASELINE);
        List<Survey> candidate = surveys(evidence, Side.CANDIDATE);
        // Two engines have few names in common, and mean different things by those.
        if (baseline.isEmpty()
                || candidate.isEmpty()
                || !baseline.getFirst()
                        .habits()
                        .dialect()
                        .equals(candidate.getFirst().habits().dialect())) {
            return List.of();
        }
        List<Difference> all = Stream.of(baseline, candidate)
                .flatMap(side -> side.getFirst().settings().keySet().stream())
                .distinct()
                .sorted()
                .filter(name -> steady(baseline, name) && steady(candidate, name))
                .map(name -> new Difference(
                        "setting " + name,
                        baseline.getFirst().settings().get(name),
                        candidate.getFirst().settings().get(name)))
                .filter(difference -> !Objects.equals(difference.baseline(), difference.candidate()))
                // Another release has many settings of its own, which must not crowd out those that both have.
                .sorted(Comparator.comparing((Difference each) -> each.baseline() == null || each.candidate() == null))
                .toList();
        if (all.size() <= MOST_SHOWN) {
            return all;
        }
        String more = (all.size() - MOST_SHOWN) + " more, in launch.json";
        return Stream.concat(all.stream().limit(MOST_SHOWN), Stream.of(new Difference("other settings", more, more)))
                .toList();
    }

    private static List<Survey> surveys(TrialEvidence evidence, String side) {
        return evidence.launches(side).stream()
                .flatMap(launch -> Stream.ofNullable(launch.record().survey()))
                .filter(survey -> !survey.settings().isEmpty())
                .toList();
    }

    /** A value that changes between one side's launches says nothing of the side. */
    private static boolean steady(List<Survey> launches, String name) {
        return launches.stream()
                .allMatch(survey -> Objects.equals(
                        survey.settings().get(name),
                        launches.getFirst().settings().get(name)));
    }
}
