package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a run spends its time on, in the order of a launch. */
public enum TimePart {
    STARTS("starting engines"),
    PROBES("probes"),
    CANARIES("canaries"),
    WARMUP("warm-up"),
    TIMED_LOAD("timed load"),
    UNTIMED_LOAD("more answers to score"),
    CHAT_AND_GRID("chat and throughput grid"),
    SAMPLING("sampling checks"),
    COVERAGE("coverage pass"),
    SUITES("suites"),
    LOAD_SEARCH("search for the highest load"),
    SCORING("scoring"),
    /** Stopping engines, Paceproof's own work, and a launch that was cut short. */
    OTHER("stopping and the rest");

    private final String words;

    TimePart(String words) {
        this.words = words;
    }

    public String words() {
        return words;
    }

    private static TimePart of(Phase phase) {
        return switch (phase) {
            case FIRST_ANSWER, WARM_ANSWER -> PROBES;
            case CANARY_BEFORE, CANARY_UNDER_LOAD, CANARY_AFTER -> CANARIES;
            case WARMUP -> WARMUP;
            case LOAD -> TIMED_LOAD;
            case TOP_UP, GREEDY_LOAD, DAMAGE, DAMAGE_REPEAT, REASONED -> UNTIMED_LOAD;
            case LOAD_SEARCH -> LOAD_SEARCH;
            case CHAT_WARMUP, CHAT, THROUGHPUT_WARMUP, THROUGHPUT -> CHAT_AND_GRID;
            case SAMPLING_GREEDY, SAMPLING_COLD, SAMPLING_HOT -> SAMPLING;
            case COVERAGE_SIZING, COVERAGE, COVERAGE_CACHE -> COVERAGE;
            case SUITES -> SUITES;
        };
    }

    /** The launches that were set aside or repeated took their time too. */
    static SortedMap<TimePart, Long> split(TrialEvidence evidence) {
        SortedMap<TimePart, Long> ms = new TreeMap<>();
        for (Attempt attempt : evidence.attempts()) {
            Stream.concat(attempt.flakes().stream(), attempt.closed() ? attempt.launches().stream() : Stream.empty())
                    .map(Launch::record)
                    .forEach(launch -> {
                        long inPhasesMs = launch.phases().values().stream()
                                .mapToLong(phase -> phase.durationUs() / 1000)
                                .sum();
                        launch.phases()
                                .forEach((phase, record) -> ms.merge(of(phase), record.durationUs() / 1000, Long::sum));
                        ms.merge(STARTS, launch.times().startupMs(), Long::sum);
                        ms.merge(PROBES, Math.max(0, launch.times().requestsMs() - inPhasesMs), Long::sum);
                        ms.merge(SCORING, launch.times().scoringMs(), Long::sum);
                    });
        }
        ms.put(
                OTHER,
                evidence.elapsedMs()
                        - ms.values().stream().mapToLong(Long::longValue).sum());
        ms.values().removeIf(part -> part <= 0);
        return ms;
    }
}
