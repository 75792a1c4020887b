package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.LaunchPair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A launch of a closed block, under a label such as {@code stock-pair-3}. */
record Labelled(String label, int block, Launch launch) {
    /** A launch that only scores is left out: nothing of it is measured. */
    static List<Labelled> allOf(TrialEvidence evidence) {
        Map<String, Integer> counts = new HashMap<>();
        List<Labelled> all = new ArrayList<>();
        for (Attempt attempt : evidence.attempts()) {
            for (Launch launch : attempt.launches()) {
                if (attempt.closed() && !launch.isFor(Purpose.SCORING)) {
                    String stem = launch.side() + "-"
                            + Json.word(requireNonNull(launch.record().purpose()));
                    all.add(new Labelled(stem + "-" + counts.merge(stem, 1, Integer::sum), attempt.block(), launch));
                }
            }
        }
        return all;
    }

    /** The paired launches of one side that got to the end of a phase. */
    static List<Labelled> paired(TrialEvidence evidence, String side, Phase phase) {
        Set<Integer> timed =
                evidence.closed(Purpose.PAIR).stream().map(Attempt::block).collect(Collectors.toSet());
        return allOf(evidence).stream()
                .filter(each -> each.launch().side().equals(side)
                        && timed.contains(each.block())
                        && each.launch().isFor(Purpose.PAIR)
                        && LaunchPair.sound(each.launch())
                        && each.launch().phases().containsKey(phase))
                .toList();
    }

    Optional<Observation> seen() {
        return Optional.ofNullable(launch.record().observation());
    }
}
