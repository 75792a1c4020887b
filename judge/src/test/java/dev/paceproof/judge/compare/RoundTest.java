package dev.paceproof.judge.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Round;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.Source;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.ablation.VariantVerdict;
import dev.paceproof.judge.round.RoundJudgement;
import dev.paceproof.judge.round.RoundResult;
import dev.paceproof.judge.verdict.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Rounds on planted evidence. The baseline takes 10 ms a token. */
class RoundTest {
    private final PlantedTrial trial = new PlantedTrial(
            "policy.fidelity", "exact", "policy.min_scored_answers", "10", "policy.primary_metric", "weighted_tiers");
    private final Map<String, PlantedSide> sides = new LinkedHashMap<>(Map.of(Side.BASELINE, trial.baseline));
    private final Random noise = new Random(1);
    private BiConsumer<Purpose, Integer> beforeBlock = (_, _) -> {};

    private PlantedSide enter(String label, double tokenMs) {
        PlantedSide side = new PlantedSide();
        side.tokenMs = tokenMs;
        sides.put(label, side);
        return side;
    }

    private RoundResult run() {
        TrialEvidence bare = trial.evidence;
        Origin origin = new Origin(
                new Source("/r", "c"),
                null,
                new Build(List.of(), new TreeMap<>(), null, List.of(), List.of(), new Build.Limits(1, 1, 1, 1, 1)),
                null,
                1);
        SortedMap<String, String> patches = new TreeMap<>();
        sides.keySet().forEach(label -> patches.put(label, "sha256:" + label));
        TrialSpec spec = bare.spec()
                .withSides(sides.keySet().stream()
                        .map(label -> bare.spec()
                                .side(Side.BASELINE)
                                .named(label)
                                .from(origin)
                                .built("r@sha256:0", new Origin.Confinement("", false, true)))
                        .toList())
                .with(new JobPlan.CampaignRound(
                        new Ablation(3, List.of(), Map.of()),
                        new Round(
                                "c", "m", 1, "salt", sides.containsKey("leader") ? "leader" : null, 2, 0.25, patches)));
        TrialEvidence evidence = new TrialEvidence("/run", bare.header(), spec, bare.identity(), List.of(), null);
        for (var step = new RoundJudgement(evidence).step();
                !step.stops();
                step = new RoundJudgement(evidence).step()) {
            Purpose purpose = step.purpose();
            int block = evidence.attempts().size() + 1;
            assertThat(block).isLessThan(100);
            beforeBlock.accept(purpose, block);
            evidence = evidence.with(new Attempt(
                    block,
                    1,
                    new BlockRecord(purpose != Purpose.SCREEN, step.sides(), 1, block),
                    step.sides().stream()
                            .map(label -> {
                                sides.get(label).firstTokenMs = 10 + 2 * noise.nextGaussian();
                                return trial.launch(
                                        label,
                                        sides.get(label),
                                        purpose == Purpose.SCREEN ? 1 : block,
                                        List.of(),
                                        purpose);
                            })
                            .toList()));
        }
        return new RoundJudgement(evidence.endedBy(new Ending(Ending.Reason.JUDGED, "", 1))).result();
    }

    @Test
    void aChallengerLeadsAfterBeatingTheLeaderTwice() {
        enter("leader", 8);
        enter("better", 6);
        enter("worse", 9);
        enter("worst", 12);

        RoundResult result = run();

        assertThat(result.leader()).isEqualTo("better");
        RoundResult.Entry winner = result.entries().get("better");
        assertThat(List.of(winner.finals(), winner.confirmation())).allSatisfy(duel -> {
            assertThat(duel.pairs()).isEqualTo(6);
            assertThat(duel.score()).isCloseTo(0.235, within(0.03));
        });
        assertThat(winner.standing().score()).isCloseTo(0.38, within(0.03));
        assertThat(result.entries().get("worst").standing().verdict()).isEqualTo(VariantVerdict.SCREENED);
        assertThat(result.entries().values()).allMatch(entry -> entry.standing().scoreInterval() != null);
    }

    @Test
    void beatingTheBaselineOrTheLeaderWithinNoiseIsNotEnough() {
        enter("leader", 8);
        enter("close", 7.97);

        RoundResult result = run();

        assertThat(result.leader()).isEqualTo("leader");
        assertThat(result.entries().get("close").standing().verdict()).isEqualTo(VariantVerdict.FASTER);
    }

    @Test
    void aWinThatDoesNotRecurTakesNoLead() {
        enter("leader", 8);
        PlantedSide lucky = enter("lucky", 6);
        beforeBlock = (purpose, _) -> lucky.tokenMs = purpose == Purpose.CONFIRM ? 8 : 6;

        RoundResult result = run();

        assertThat(result.entries().get("lucky").finals().verdict()).isEqualTo(Verdict.FASTER);
        assertThat(result.leader()).isEqualTo("leader");
    }

    @Test
    void aWinnerThatTurnsWrongGivesWayAndAWrongLeaderFalls() {
        enter("leader", 5).rewrite = PlantedSide.partingAfter(3);
        PlantedSide cheat = enter("cheat", 4);
        enter("honest", 8);
        beforeBlock = (purpose, _) ->
                cheat.rewrite = purpose == Purpose.CONFIRM ? PlantedSide.partingAfter(3) : cheat.rewrite;

        RoundResult result = run();

        assertThat(result.leader()).isEqualTo("honest");
        assertThat(Stream.of("leader", "cheat")
                        .map(label -> result.entries().get(label).standing()))
                .allMatch(each -> each.verdict() == VariantVerdict.INCORRECT && each.score() == null);
    }

    @Test
    void anUnstableBaselineVoidsTheRound() {
        enter("fast", 5);
        beforeBlock = (_, block) -> trial.baseline.tokenMs = block == 1 ? 10 : 20;

        RoundResult result = run();

        assertThat(result.outcome()).isEqualTo(RoundResult.Outcome.VOID);
        assertThat(result.leader()).isNull();
        assertThat(result.launches()).isEqualTo(3);
    }

    @Test
    void aChallengerThatCannotBeJudgedSpoilsOnlyItself() {
        enter("flood", 2).saturated = true;
        enter("honest", 8);

        RoundResult result = run();

        assertThat(result.leader()).isEqualTo("honest");
        assertThat(result.entries().get("flood").judged()).isFalse();
    }
}
