package dev.paceproof.judge.round;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Round;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.ablation.AblationJudgement;
import dev.paceproof.judge.ablation.Entrant;
import dev.paceproof.judge.ablation.Finals;
import dev.paceproof.judge.ablation.Seating;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Judges a round  and says what it should do next. It is an ablation's screen,
 * then finals against the incumbent, then the same test again on fresh pairs for the one that won those.
 *
 * <p>The incumbent is the leader while that passes its gates, and otherwise the baseline. Every block has a launch of
 * the baseline, against which all scores are taken.
 */
public final class RoundJudgement {
    final TrialEvidence evidence;
    final Round round;
    final AblationJudgement screen;
    private final Policy policy;

    /** By the version that the evidence records. */
    public RoundJudgement(TrialEvidence evidence) {
        this(evidence, RuleSets.RELEASED.of(evidence));
    }

    public RoundJudgement(TrialEvidence evidence, RuleSet rules) {
        this.evidence = evidence;
        JobPlan.CampaignRound plan = evidence.spec().plan(JobPlan.CampaignRound.class);
        round = plan.round();
        screen = new AblationJudgement(evidence, rules, plan.ablation());
        policy = evidence.spec().policy();
    }

    /** What is published before a round, and what its seed and salt must give afterwards. */
    public static String commitment(long seed, String salt) {
        return Sha256.of(seed + ":" + salt);
    }

    public AblationJudgement screen() {
        return screen;
    }

    public AblationJudgement.Step step() {
        return voidReasons().isEmpty() ? screen.screenStep().orElseGet(this::afterScreen) : AblationJudgement.Step.STOP;
    }

    private AblationJudgement.Step afterScreen() {
        Finals finals = finals();
        boolean leaderUnscored = incumbent()
                .filter(leader -> leader.judgement().times().size() < policy.minPairs())
                .isPresent();
        if (!finals.toPair().isEmpty() || leaderUnscored) {
            return block(Purpose.PAIR, finals.toPair());
        }
        return finals.winner()
                .filter(label -> confirmation(label).isEmpty())
                .map(label -> block(Purpose.CONFIRM, List.of(label)))
                .orElseGet(screen::wrapUp);
    }

    private AblationJudgement.Step block(Purpose purpose, List<String> challengers) {
        return new AblationJudgement.Step(
                purpose,
                Stream.of(Stream.of(Side.BASELINE), challengers.stream(), incumbent().map(Entrant::label).stream())
                        .flatMap(Function.identity())
                        .toList());
    }

    Optional<Entrant> incumbent() {
        return Optional.ofNullable(round.leader())
                .map(screen::entrant)
                .filter(leader -> leader.contender().isPresent());
    }

    /** Every finalist is paired from the start, so that one launch in the screen does not decide between close challengers. */
    Finals finals() {
        List<Entrant> challengers = screen.entrants().stream()
                .filter(entrant -> !entrant.label().equals(round.leader()))
                .toList();
        return new Finals(
                challengers.stream()
                        .flatMap(entrant -> entrant.contender().stream())
                        .map(each ->
                                new Finals.Contender(each.label(), each.screened(), duel(each.label(), Purpose.PAIR)))
                        .toList(),
                Seating.of(screen.rules(), round.seats(), false, challengers),
                screen.rules().stopping(),
                policy,
                evidence.ending() != null);
    }

    Optional<Verdict> confirmation(String label) {
        return screen.rules().stopping().look(duel(label, Purpose.CONFIRM), policy, evidence.ending() != null);
    }

    /** A challenger's times beside the incumbent's, from the blocks that had both. */
    List<PairTimes> duel(String label, Purpose purpose) {
        SortedMap<Integer, PairTimes> own = byBlock(screen.entrant(label), purpose);
        return incumbent()
                .map(leader -> byBlock(leader, purpose))
                .map(theirs -> own.entrySet().stream()
                        .filter(block -> theirs.containsKey(block.getKey()))
                        .map(block -> {
                            PairTimes other = requireNonNull(theirs.get(block.getKey()));
                            return block.getValue()
                                    .with(
                                            block.getValue().baseline() * other.candidate() / other.baseline(),
                                            block.getValue().candidate());
                        })
                        .toList())
                .orElse(List.copyOf(own.values()));
    }

    private static SortedMap<Integer, PairTimes> byBlock(Entrant entrant, Purpose purpose) {
        SortedMap<Integer, PairTimes> times = new TreeMap<>();
        for (int i = 0; i < entrant.judgement().times().size(); i++) {
            LaunchPair pair = entrant.judgement().pairs().get(i);
            if (pair.candidate().isFor(purpose)) {
                times.put(pair.block(), entrant.judgement().times().get(i));
            }
        }
        return times;
    }

    /** A challenger that cannot be judged spoils only its own entry. A leader that cannot be leaves nothing to beat. */
    List<Finding> voidReasons() {
        List<Finding> reasons = new ArrayList<>(screen.baselineFailures());
        screen.drift().stream()
                .filter(gap -> gap > round.maxDrift())
                .forEach(gap -> reasons.add(new Finding(
                        Code.BASELINE_UNSTABLE,
                        "The baseline was unstable: its launches before and after the screen differ by "
                                + Format.percent(gap) + ", and " + Format.percent(round.maxDrift()) + " is allowed.")));
        Optional.ofNullable(round.leader())
                .map(screen::entrant)
                .filter(_ -> reasons.isEmpty())
                .ifPresent(leader -> {
                    boolean failed = leader.exit()
                            .filter(exit -> exit.verdict() != VariantVerdict.INVALID)
                            .isPresent();
                    if (!failed && (leader.exit().isPresent() || (evidence.ending() != null && !leader.correct()))) {
                        reasons.add(new Finding(
                                Code.LEADER_NOT_JUDGED,
                                "The leader could not be judged. "
                                        + leader.exit()
                                                .map(exit -> exit.reasons()
                                                        .getFirst()
                                                        .sentence())
                                                .orElse("The time budget ended first.")));
                    }
                });
        return reasons;
    }

    /** Who leads afterwards. */
    Optional<String> leader() {
        if (evidence.ending() == null || !voidReasons().isEmpty()) {
            return Optional.ofNullable(round.leader());
        }
        return finals().winner()
                .filter(label ->
                        screen.entrant(label).correct() && confirmation(label).equals(Optional.of(Verdict.FASTER)))
                .or(() -> incumbent().map(Entrant::label));
    }

    public RoundResult result() {
        return new RoundWriter(this).write();
    }
}
