package dev.paceproof.judge.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.GateNames;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.metrics.StreamWarnings;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.repeats.RepeatWarnings;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.TwoSpeeds;
import dev.paceproof.judge.verdict.FidelityFigures;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** What a reader should know before relying on a verdict. None of it changes the verdict. */
final class Caveats {
    private static final double BUSY_CORES = 0.25;
    private static final double BUSY_SHARE_OF_CORES = 0.05;
    private static final int ANSWERS_FOR_ONE_FAULT_IN_20 = 90;

    private static final int STREAMS_LOOKED_AT = 32;

    private Caveats() {}

    /** What went less than well. */
    static List<String> warnings(Judgement judgement) {
        List<AnswerPair> timed = judgement.pairs.stream()
                .flatMap(pair -> pair.answers(Phase.LOAD).stream())
                .toList();
        Stream<String> warnings = Stream.of(
                        LaunchCaveats.speeds(judgement)
                                .map(speeds -> speeds.sentences(judgement.policy.primaryMetric())),
                        twoSpeeds(judgement, Side.BASELINE, PairTimes::baseline),
                        twoSpeeds(judgement, Side.CANDIDATE, PairTimes::candidate),
                        busyHost(judgement).filter(_ -> !judgement.policy.untimed()),
                        RepeatWarnings.ofSecondChances(judgement.times, judgement.policy),
                        LaunchCaveats.suggestTurns(
                                judgement, busyHost(judgement).isPresent()),
                        cachedTokens(judgement),
                        urls(judgement).filter(_ -> !judgement.policy.untimed()),
                        counted(
                                timed,
                                pair -> pair.baseline().outputTokens()
                                        != pair.candidate().outputTokens(),
                                "The sides wrote different numbers of tokens in %s, so times are compared at the baseline's counts."),
                        counted(
                                timed,
                                Caveats::promptCountsDiffer,
                                "The sides counted the same prompt differently in %s: their chat templates or tokenizers differ, or one cuts prompts."),
                        counted(
                                timed,
                                pair -> fromChunks(pair.baseline()) || fromChunks(pair.candidate()),
                                "A server gave no usage, token ids or tokenizer, so chunks were counted as tokens in %s."),
                        repeatedPrompts(timed),
                        promptLength(judgement, timed))
                .flatMap(Optional::stream);
        return Stream.concat(warnings, ofStreams(judgement, timed)).toList();
    }

    private static Stream<String> ofStreams(Judgement judgement, List<AnswerPair> timed) {
        StreamWarnings streams = new StreamWarnings();
        if (judgement.rules.asks(Procedure.WORKLOAD_NOTES)) {
            // The chunks are on the disk, and a proxy treats all answers alike.
            timed.stream()
                    .limit(STREAMS_LOOKED_AT)
                    .flatMap(pair -> Stream.of(pair.baseline(), pair.candidate()))
                    .forEach(answer -> streams.add(answer.chunks()));
        }
        return streams.sentences().stream();
    }

    /** What a trial of this size cannot see. */
    static List<String> limits(Judgement judgement) {
        if (Set.of(Verdict.INVALID, Verdict.INCORRECT).contains(judgement.verdict()) || judgement.times.isEmpty()) {
            return List.of();
        }
        List<String> limits = new ArrayList<>();

        if (judgement.evidence.spec().side(Side.CANDIDATE).launched()) {
            limits.add(LaunchCaveats.limit(judgement));
        }
        FidelityFigures fidelity =
                requireNonNull(judgement.gates.get(GateNames.FIDELITY)).fidelity();
        if (fidelity != null
                && fidelity.scoredAnswers() > 0
                && fidelity.scoredAnswers() < ANSWERS_FOR_ONE_FAULT_IN_20) {
            int answers = fidelity.scoredAnswers();
            limits.add("Only " + Format.counted(answers, "answer")
                    + " were scored: a fault that hits one answer in 20 would be missed "
                    + wholePercent(StrictMath.pow(0.95, answers)) + " of the time, and mild damage could pass.");
        }
        if (fidelity != null && fidelity.method() == ScoringMethod.TEXT) {
            limits.add(
                    "The baseline offers no log-probabilities to score with, so fidelity fell back on comparing text, which shows only gross damage.");
        }
        return limits;
    }

    private static Optional<String> twoSpeeds(Judgement judgement, String side, ToDoubleFunction<PairTimes> time) {
        return TwoSpeeds.factor(judgement.times, time).stream()
                .filter(_ -> !judgement.rules.asks(Procedure.LAUNCHES_DESCRIBED))
                .mapToObj(factor -> "The " + side + "'s launches fell into two speeds, " + Format.times(factor)
                        + " apart. The score averages over both.")
                .findFirst();
    }

    private static Optional<String> busyHost(Judgement judgement) {
        double limit = Math.max(
                BUSY_CORES,
                BUSY_SHARE_OF_CORES * judgement.evidence.header().host().cores());
        List<Double> measured = Stream.concat(judgement.baseline.telemetry(), judgement.candidate.telemetry())
                .flatMap(launch -> Stream.ofNullable(launch.foreignCores()))
                .toList();
        List<Double> busy = measured.stream().filter(cores -> cores > limit).toList();
        return busy.isEmpty()
                ? Optional.empty()
                : Optional.of("The host was busy: other work took up to " + Format.number(Collections.max(busy))
                        + " cores during " + busy.size() + " of " + measured.size() + " timed launches.");
    }

    private static Optional<String> cachedTokens(Judgement judgement) {
        long baseline = requireNonNullElse(judgement.baseline.all().cachedTokens(), 0L);
        long candidate = requireNonNullElse(judgement.candidate.all().cachedTokens(), 0L);
        long prompts = requireNonNullElse(judgement.baseline.all().inputTokens(), 0L);
        return Math.abs(baseline - candidate) <= prompts / 100
                ? Optional.empty()
                : Optional.of("Cached-token counts differ: of " + Format.count(prompts)
                        + " prompt tokens, the baseline reported " + Format.count(baseline)
                        + " as cached and the candidate " + Format.count(candidate)
                        + ". Part of the score may be the prefix cache's.");
    }

    private static Optional<String> repeatedPrompts(List<AnswerPair> timed) {
        long different = timed.stream()
                .map(pair -> pair.baseline().content().summary().prompt())
                .distinct()
                .count();
        // A few short synthetic prompts can agree by chance.
        return different >= 0.9 * timed.size()
                ? Optional.empty()
                : Optional.of(
                        "Only " + different + " of the " + timed.size()
                                + " timed prompts are different, so the gates saw less than it seems, and a server that stays up may remember them.");
    }

    private static Optional<String> urls(Judgement judgement) {
        TrialSpec spec = judgement.evidence.spec();
        List<String> remote = spec.sides().stream()
                .filter(side -> !side.launched())
                .map(Side::name)
                .toList();
        if (remote.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("Paceproof saw only one process "
                + (remote.size() > 1 ? "a side" : "of the " + remote.getFirst()) + ", given by URL. "
                + (LaunchCaveats.tookTurns(judgement) ? "The sides took turns" : "Blocks were interleaved")
                + ", but the interval leaves out how one launch differs from the next.");
    }

    private static Optional<String> promptLength(Judgement judgement, List<AnswerPair> timed) {
        Prompts prompts = judgement.evidence.spec().workload().prompts();
        if (prompts.dataset() != null || prompts.lengthSpread() > 0 || prompts.turns() > 1) {
            return Optional.empty();
        }
        for (AnswerPair pair : timed) {
            Integer counted = pair.baseline().inputTokens();
            for (Prompts.Tier tier : prompts.tiers()) {
                if (counted != null
                        && tier.name().equals(pair.baseline().tier())
                        && Math.abs(counted - tier.inputTokens()) > Math.max(2, tier.inputTokens() / 50)) {
                    return Optional.of("Prompts of " + tier.name() + " tokens were asked for, and the baseline counted "
                            + counted + ".");
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<String> counted(List<AnswerPair> timed, Predicate<AnswerPair> which, String sentence) {
        long count = timed.stream().filter(which).count();
        return count == 0
                ? Optional.empty()
                : Optional.of(sentence.replace("%s", count + " of " + Format.counted(timed.size(), "timed request")));
    }

    private static boolean promptCountsDiffer(AnswerPair pair) {
        Integer baseline = pair.baseline().inputTokens();
        Integer candidate = pair.candidate().inputTokens();
        return baseline != null && candidate != null && !baseline.equals(candidate);
    }

    private static boolean fromChunks(RequestRecord request) {
        return request.countSource() == RequestRecord.CountSource.CHUNKS;
    }

    /** The highest rate of a rare event that this many draws miss at least 5% of the time. */
    static double rateNotExcluded(int draws) {
        return 1 - StrictMath.pow(0.05, 1.0 / draws);
    }

    static String wholePercent(double share) {
        return Math.round(share * 100) + "%";
    }
}
