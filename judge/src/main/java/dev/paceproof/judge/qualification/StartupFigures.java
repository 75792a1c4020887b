package dev.paceproof.judge.qualification;

import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.result.qualification.Artifact;
import dev.paceproof.judge.result.qualification.StartupSection.Start;
import dev.paceproof.judge.result.qualification.StartupSection.StartClass;
import dev.paceproof.judge.stats.Summary;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gathers every launch's start, and sums those up by side and by state. */
final class StartupFigures {
    private StartupFigures() {}

    static Map<String, Start> launches(TrialEvidence evidence) {
        Map<String, Start> starts = new LinkedHashMap<>();
        for (Labelled each : Labelled.allOf(evidence)) {
            Side side = evidence.spec().side(each.launch().side());
            each.seen()
                    .filter(_ -> side.launched())
                    .ifPresent(seen -> starts.put(each.label(), start(side, each, seen)));
        }
        return starts;
    }

    private static Start start(Side side, Labelled each, Observation seen) {
        SortedMap<String, String> sources = new TreeMap<>();
        side.sources()
                .forEach(path -> Optional.ofNullable(seen.files().get("sources " + path))
                        .ifPresent(hash -> sources.put(path, hash)));
        Failure failure = each.launch().record().failure();
        return new Start(
                side.name(),
                each.block(),
                seen.observed(),
                seen.asked(),
                side.image().map(Image::digest).orElse(null),
                Artifact.of(side, seen.files()).sha256(),
                sources,
                seconds(seen.healthMs()),
                seconds(seen.firstVisibleMs()),
                seconds(seen.firstCompletedMs()),
                seen.firstVisibleMs() != null,
                seconds(seen.unloadMs()),
                seen.weights(),
                seen.cache(),
                seen.collect() == null ? null : seen.collect().json(),
                failure == null ? null : failure.message());
    }

    static List<StartClass> classes(TrialEvidence evidence) {
        List<Start> starts = launches(evidence).values().stream()
                .filter(start -> start.failure() == null)
                .toList();
        List<StartClass> classes = new ArrayList<>();
        for (StartState.Weights weights : StartState.Weights.values()) {
            for (StartState.Cache cache : StartState.Cache.values()) {
                StartState state = new StartState(weights, cache);
                for (Side side : evidence.spec().sides()) {
                    List<Start> alike = starts.stream()
                            .filter(start -> start.side().equals(side.name())
                                    && start.state().equals(state))
                            .toList();
                    if (!alike.isEmpty()) {
                        classes.add(new StartClass(
                                side.name(),
                                state,
                                alike.size(),
                                Summary.of(alike.stream().map(Start::healthSeconds)),
                                Summary.of(alike.stream().map(Start::firstVisibleAnswerSeconds)),
                                Summary.of(alike.stream().map(Start::firstCompletedResponseSeconds)),
                                Summary.of(alike.stream().map(Start::unloadSeconds))));
                    }
                }
            }
        }
        return classes;
    }

    /**
     * The pairs whose starts can be set against each other. A launch that had to fill its cache is left out, unless
     * both had to and too few pairs would be left.
     */
    static List<LaunchPair> comparable(List<LaunchPair> pairs) {
        List<LaunchPair> alike = pairs.stream()
                .filter(pair -> compiled(pair.baseline(), pairs) == compiled(pair.candidate(), pairs))
                .toList();
        List<LaunchPair> steady = alike.stream()
                .filter(pair -> !compiled(pair.candidate(), pairs))
                .toList();
        return steady.size() >= Policy.FEWEST_PAIRS ? steady : alike;
    }

    /** Whether it began with an empty cache, and its side is one that keeps something there. */
    private static boolean compiled(Launch launch, List<LaunchPair> pairs) {
        Observation last = pairs.getLast().launch(launch.side()).record().observation();
        return launch.record().primedCache() && last != null && last.observed().cache() == StartState.Cache.FILLED;
    }

    static @Nullable Double seconds(@Nullable Double ms) {
        return ms == null ? null : ms / 1000;
    }
}
