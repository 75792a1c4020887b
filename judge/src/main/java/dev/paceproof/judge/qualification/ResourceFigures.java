package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.identity.Usage;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.result.qualification.ResourceSection;
import dev.paceproof.judge.result.qualification.ResourceSection.Peaks;
import dev.paceproof.judge.result.qualification.ResourceSection.Use;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gathers what the launches used. */
final class ResourceFigures {
    private ResourceFigures() {}

    static ResourceSection of(TrialEvidence evidence) {
        Map<String, Use> launches = new LinkedHashMap<>();
        for (Labelled each : Labelled.allOf(evidence)) {
            each.seen()
                    .map(Observation::resources)
                    .ifPresent(log -> launches.put(
                            each.label(),
                            new Use(
                                    each.launch().side(),
                                    requireNonNull(each.launch().record().purpose()),
                                    log.peaks().orElse(null),
                                    log)));
        }
        Map<String, Peaks> sides = new LinkedHashMap<>();
        for (Side side : evidence.spec().sides()) {
            List<Labelled> paired = Labelled.paired(evidence, side.name(), Phase.LOAD);
            if (!paired.isEmpty()) {
                sides.put(side.name(), peaks(side, paired));
            }
        }
        return new ResourceSection(sides, launches);
    }

    private static Peaks peaks(Side side, List<Labelled> paired) {
        List<ResourceLog> logs = paired.stream()
                .flatMap(each -> each.seen().map(Observation::resources).stream())
                .toList();
        List<Launch> launches = paired.stream().map(Labelled::launch).toList();
        return new Peaks(
                TargetChecks.highest(launches, Telemetry::peakMemoryBytes),
                TargetChecks.highest(launches, Telemetry::peakGpuMemoryBytes),
                logs.stream()
                        .flatMap(log -> log.peaks().stream())
                        .reduce(Usage::max)
                        .orElse(null),
                side.launched() && !logs.isEmpty()
                        ? logs.getLast().absent()
                        : new TreeMap<>(Map.of("all", "A server behind a URL shows none of its processes.")));
    }
}
