package dev.paceproof.judge.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.stats.Contrast;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LikeWithLikeStoppingTest {
    private static final Policy POLICY = Policy.defaults(Policy.Requirement.FASTER);
    private static final double SLOW = 2.3;

    private final StoppingRule rule = new LikeWithLikeStopping();

    /** Each letter is a launch: f for a fast one, s for a slow one. They scatter by half a percent. */
    private static List<PairTimes> launches(String baseline, String candidate, double candidateTime) {
        Random random = new Random(1);
        return IntStream.range(0, baseline.length())
                .mapToObj(i -> new PairTimes(
                        (baseline.charAt(i) == 's' ? SLOW : 1) * Math.exp(0.005 * random.nextGaussian()),
                        (candidate.charAt(i) == 's' ? SLOW : 1)
                                * candidateTime
                                * Math.exp(0.005 * random.nextGaussian())))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "ffff, ffff, 0.9, FASTER",
        "ffff, ffff, 1.1, SLOWER",
        "fff, fff, 0.5,",
        "fffff, fffff, 0.5,",
        "fsfsfs, sffssf, 0.9, FASTER",
        "fsfsfs, sffssf, 1.1, SLOWER",
        "ffsfff, ffffff, 0.9, FASTER",
        "ffffffff, fsfsfsfs, 0.9,",
        "fsfsfsfs, ffffffff, 1.1,"
    })
    void decidesAtEvenPairsFromFourOnAndNeverForASideWithSlowLaunchesOfItsOwn(
            String baseline, String candidate, double time, Verdict verdict) {
        assertThat(rule.look(launches(baseline, candidate, time), POLICY, false))
                .isEqualTo(Optional.ofNullable(verdict));
    }

    @Test
    void twoSpeedsAreReportedWithHowOftenEachSideWasInThem() {
        List<PairTimes> pairs = launches("fsfsfsss", "sffssfff", 0.9);

        LaunchSpeeds speeds = rule.speeds(pairs).orElseThrow();

        assertThat(speeds.pattern()).isEqualTo(LaunchSpeeds.Pattern.TWO_SPEEDS);
        assertThat(speeds.baseline()).extracting(LaunchSpeeds.Speed::launches).containsExactly(3, 5);
        assertThat(speeds.candidate()).extracting(LaunchSpeeds.Speed::launches).containsExactly(5, 3);
        assertThat(speeds.baseline().getLast().time()).isCloseTo(SLOW, within(0.03));
        assertThat(rule.estimate(pairs, 1).score()).isCloseTo(0.1, within(0.01));
        assertThat(speeds.scoreOfAllLaunches()).isGreaterThan(0.25);
        assertThat(rule.speeds(launches("ffffff", "ffffff", 0.9))).isEmpty();
    }

    @Test
    void longAndShortPromptsThatBothSidesShareAreNoSecondSpeed() {
        assertThat(rule.speeds(launches("fsfsfs", "fsfsfs", 0.9))).isEmpty();
    }

    @Test
    void aSecondChanceCostsFewerPairsWhereTheBaselineFlakedToo() {
        PairTimes plain = new PairTimes(1, 0.9);
        assertThat(Stream.of(
                                plain,
                                new PairTimes(1, 0.9, 0, 2),
                                new PairTimes(1, 0.9, 1, 1),
                                new PairTimes(1, 0.9, 1, 0),
                                new PairTimes(1, 0.9, 2, 0))
                        .map(pair -> SecondChances.fewestPairs(List.of(plain, pair), POLICY)))
                .containsExactly(4, 4, 6, 8, 12);
    }

    @Property(tries = 300, seed = "1")
    void theIntervalHoldsItsEstimateWidensWithRivalsAndIgnoresTheUnitOfTime(@ForAll long seed) {
        Random random = new Random(seed);
        DoubleSupplier launch = () -> Math.exp(0.02 * random.nextGaussian()) * (random.nextInt(4) == 0 ? SLOW : 1);
        List<PairTimes> pairs = Stream.generate(() -> new PairTimes(launch.getAsDouble(), 0.9 * launch.getAsDouble()))
                .limit(6 + 2 * random.nextInt(8))
                .toList();

        AnytimeInterval plain = rule.estimate(pairs, 1).interval().orElseThrow();
        AnytimeInterval scaled = rule.estimate(
                        pairs.stream()
                                .map(pair -> new PairTimes(1000 * pair.baseline(), 1000 * pair.candidate()))
                                .toList(),
                        1)
                .interval()
                .orElseThrow();

        assertThat(plain.low()).isLessThan(plain.high());
        assertThat(rule.estimate(pairs, 1).logRatio()).isBetween(plain.low(), plain.high());
        assertThat(scaled.low()).isCloseTo(plain.low(), within(1e-9));
        assertThat(rule.estimate(pairs, 6).interval().map(AnytimeInterval::low).orElse(Double.NEGATIVE_INFINITY))
                .isLessThanOrEqualTo(plain.low());
        Optional<Verdict> mirrored = rule.look(
                pairs.stream()
                        .map(pair -> new PairTimes(/* baseline= */ pair.candidate(), /* candidate= */ pair.baseline()))
                        .toList(),
                POLICY,
                false);
        assertThat(mirrored).as("the slower side, as the candidate").isNotEqualTo(Optional.of(Verdict.FASTER));
    }

    @Property(tries = 200, seed = "1")
    void aPairedContrastHasTheIntervalOfJudgeOne(@ForAll long seed) {
        double[] values = new Random(seed).doubles(4 + Math.floorMod(seed, 30)).toArray();
        AnytimeInterval known = AnytimeInterval.of(values).orElseThrow();

        assertThat(Contrast.paired(values).halfWidth(20)).isCloseTo((known.high() - known.low()) / 2, within(1e-9));
    }

    @Property(tries = 100, seed = "1")
    void everySecondBlockEndsOnTheBaseline(@ForAll long seed) {
        List<List<String>> orders = new ArrayList<>();
        for (int block = 0; block < 8; block++) {
            orders.add(LaunchOrder.baselineLast(seed, orders, List.of(Side.BASELINE, "a", "b", "c")));
            if (block % 2 == 1) {
                assertThat(orders.getLast())
                        .isEqualTo(orders.get(block - 1).reversed())
                        .endsWith(Side.BASELINE);
            }
        }
    }

    /** Never change this digest. A rule that gives another belongs to a new version of the judge. */
    @Test
    void judgeThreesRuleIsFrozen() {
        Random random = new Random(3);
        StringBuilder decisions = new StringBuilder();
        for (int trial = 0; trial < 2000; trial++) {
            double slowShare = random.nextInt(3) * 0.25;
            double time = 0.8 + 0.3 * random.nextDouble();
            DoubleSupplier launch =
                    () -> (1 + 0.08 * random.nextDouble()) * (random.nextDouble() < slowShare ? SLOW : 1);
            List<PairTimes> pairs = Stream.generate(() -> new PairTimes(
                            launch.getAsDouble(),
                            time * launch.getAsDouble(),
                            random.nextInt(20) / 19,
                            random.nextInt(20) / 19))
                    .limit(4 + random.nextInt(17))
                    .toList();
            StoppingRule frozen = RuleSets.JUDGE_3.stopping();
            decisions
                    .append(frozen.look(pairs, POLICY, false, 1 + random.nextInt(6)))
                    .append(frozen.estimate(pairs, 1).scoreInterval())
                    .append(frozen.speeds(pairs).map(LaunchSpeeds::likeWithLike));
        }
        assertThat(Sha256.of(decisions.toString()))
                .isEqualTo("69f92fadc49dd09981bcd17b97495383fe950fce61e964f70a0efb70c57e5be3");
    }
}
