package dev.paceproof.judge.gates;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.SamplingFigures;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.statistics.distribution.HypergeometricDistribution;

/**
 * Catches an engine that ignores the temperature.
 *
 * <p>A side's sampled answer follows its own greedy one for some words, and then departs. How often a word departs
 * depends on the model and the temperature, and on nothing that an engine can report, so the two sides must agree on it.
 */
final class SamplingGate {
    /** For each of two tails at each of two temperatures. */
    private static final double LEVEL = 0.00025;

    /** Engines have different defaults for top-k and the like, which move the rate by less than this factor. */
    private static final double RATIO = 2;

    private static final Pattern WORD = Pattern.compile("\\w+|\\S");

    private SamplingGate() {}

    static Gate judge(TrialEvidence evidence) {
        SamplingFigures baseline = figures(evidence, Side.BASELINE).orElse(null);
        SamplingFigures candidate = figures(evidence, Side.CANDIDATE).orElse(null);
        if (baseline == null || candidate == null) {
            return Gate.notRun("Sampling has not been tried on both sides.");
        }
        String rates = "a word leaves the greedy answer " + rates(candidate) + ", and on the baseline "
                + Format.percent(baseline.cold().rate()) + " and "
                + Format.percent(baseline.hot().rate()) + ".";
        Gate gate;
        if (fault(baseline).isPresent()) {
            gate = Gate.passed(
                    "The baseline itself " + fault(baseline).get() + ", so that is not held against the candidate.");
        } else if (differ(baseline.cold(), candidate.cold())
                || differ(baseline.hot(), candidate.hot())
                || alwaysHot(candidate)) {
            gate = Gate.failed(
                    "The candidate " + fault(candidate).orElse("does not sample as the baseline does") + ": " + rates,
                    null);
        } else {
            gate = Gate.passed("On the candidate, " + rates);
        }
        return gate.with(new TreeMap<>(Map.of(Side.BASELINE, baseline, Side.CANDIDATE, candidate)));
    }

    static Gate judgeAlone(TrialEvidence evidence) {
        return figures(evidence, Side.CANDIDATE)
                .map(server -> fault(server)
                        .map(fault -> Gate.failed(
                                "The server " + fault + ": a word leaves the greedy answer " + rates(server) + ".",
                                null))
                        .orElseGet(() -> Gate.passed("A word leaves the greedy answer " + rates(server) + "."))
                        .with(Map.of(Side.CANDIDATE, server)))
                .orElseGet(() -> Gate.notRun("Sampling was not reached."));
    }

    private static String rates(SamplingFigures side) {
        return Format.percent(side.cold().rate()) + " of the time at temperature 0.1 and "
                + Format.percent(side.hot().rate()) + " at 1";
    }

    static Optional<String> fault(SamplingFigures side) {
        if (side.hot().departures() == 0) {
            return Optional.of("decodes greedily whatever the temperature");
        }
        return alwaysHot(side) ? Optional.of("ignores the temperature") : Optional.empty();
    }

    private static boolean alwaysHot(SamplingFigures side) {
        return side.cold().departures() >= 0.85 * side.prompts()
                && side.cold().rate() >= 0.6 * side.hot().rate();
    }

    /** Fisher's exact test. */
    private static boolean differ(SamplingFigures.Departures one, SamplingFigures.Departures other) {
        SamplingFigures.Departures low = one.rate() < other.rate() ? one : other;
        SamplingFigures.Departures high = one.rate() < other.rate() ? other : one;
        return high.rate() > RATIO * low.rate()
                && HypergeometricDistribution.of(
                                        low.words() + high.words(), low.departures() + high.departures(), low.words())
                                .cumulativeProbability(low.departures())
                        < LEVEL;
    }

    private static Optional<SamplingFigures> figures(TrialEvidence evidence, String side) {
        return evidence.launches(side).stream()
                .filter(launch -> launch.phases().containsKey(Phase.SAMPLING_HOT)
                        && launch.requests(Phase.SAMPLING_HOT).stream().allMatch(RequestRecord::completed))
                .findFirst()
                .map(launch -> new SamplingFigures(
                        launch.requests(Phase.SAMPLING_GREEDY).size(),
                        departures(launch, Phase.SAMPLING_COLD),
                        departures(launch, Phase.SAMPLING_HOT)));
    }

    private static SamplingFigures.Departures departures(Launch launch, Phase phase) {
        int departures = 0;
        int words = 0;
        Iterator<RequestRecord> greedy = launch.requests(Phase.SAMPLING_GREEDY).iterator();
        for (RequestRecord sampled : launch.requests(phase)) {
            String[] own = words(sampled);
            int parting = Arrays.mismatch(own, words(greedy.next()));
            departures += parting < 0 ? 0 : 1;
            words += parting < 0 ? own.length : parting + 1;
        }
        return new SamplingFigures.Departures(departures, words);
    }

    private static String[] words(RequestRecord answer) {
        return WORD.matcher(answer.output()).results().map(word -> word.group()).toArray(String[]::new);
    }
}
