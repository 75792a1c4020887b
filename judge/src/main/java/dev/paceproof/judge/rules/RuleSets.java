package dev.paceproof.judge.rules;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.gates.GatesOfJudge1;
import dev.paceproof.judge.gates.GatesOfJudge2;
import dev.paceproof.judge.gates.GatesOfJudge4;
import dev.paceproof.judge.gates.GatesOfJudge5;
import dev.paceproof.judge.speed.AnytimeStopping;
import dev.paceproof.judge.speed.Efficiency;
import dev.paceproof.judge.speed.EqualWork;
import dev.paceproof.judge.speed.LikeWithLikeStopping;
import dev.paceproof.judge.speed.SecondChances;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The versions of the judge that there are, oldest first. */
public record RuleSets(List<RuleSet> all) {
    public static final RuleSet JUDGE_1 = new RuleSet(
            1, new AnytimeStopping(), (pair, metric, _) -> EqualWork.times(pair, metric), GatesOfJudge1.ALL, Set.of());

    public static final RuleSet JUDGE_2 = new RuleSet(
            2,
            JUDGE_1.stopping(),
            JUDGE_1.timing(),
            GatesOfJudge2.ALL,
            Set.of(
                    Procedure.CHECKS_PAST_REASONING,
                    Procedure.SAME_REQUEST_FIELDS,
                    Procedure.NEUTRAL_PENALTIES,
                    Procedure.SCORING_ACROSS_MARKS,
                    Procedure.COVERAGE_PASS,
                    Procedure.SAMPLED_LOAD_CHECKS,
                    Procedure.DAMAGE_FIGURES,
                    Procedure.STATED_SCOPE));

    public static final RuleSet JUDGE_3 = new RuleSet(
            3,
            new SecondChances(new LikeWithLikeStopping()),
            JUDGE_2.timing(),
            JUDGE_2.gates(),
            Stream.concat(
                            JUDGE_2.procedures().stream(),
                            Stream.of(
                                    Procedure.BASELINE_LAST,
                                    Procedure.FINALISTS_IN_TURN,
                                    Procedure.ENOUGH_RIDERS,
                                    Procedure.LAUNCHES_DESCRIBED,
                                    Procedure.REPEATS_AFTER_FAILURES,
                                    Procedure.REPEATS_AFTER_DISTURBANCES,
                                    Procedure.TAKING_TURNS,
                                    Procedure.RESUME_COMMAND,
                                    Procedure.LOAD_FITS_BUDGET,
                                    Procedure.TIME_BY_PHASE,
                                    Procedure.SCORING_ENDS_AT_A_FAILURE,
                                    Procedure.FEWER_BASELINE_CANARIES))
                    .collect(Collectors.toUnmodifiableSet()));

    public static final RuleSet JUDGE_4 = new RuleSet(
            4,
            JUDGE_3.stopping(),
            JUDGE_3.timing(),
            GatesOfJudge4.ALL,
            Stream.concat(
                            JUDGE_3.procedures().stream(),
                            Stream.of(Procedure.WORKLOAD_NOTES, Procedure.SERVER_TPOT_AS_THE_CLIENTS))
                    .collect(Collectors.toUnmodifiableSet()));

    public static final RuleSet JUDGE_5 = new RuleSet(
            5,
            JUDGE_4.stopping(),
            Efficiency::times,
            GatesOfJudge5.ALL,
            Stream.concat(
                            JUDGE_4.procedures().stream(),
                            Stream.of(Procedure.HOSTING_FIGURES, Procedure.GUARDED_CONTEST, Procedure.TIME_BY_STAGE))
                    .collect(Collectors.toUnmodifiableSet()));

    /** Those of this release. */
    public static final RuleSets RELEASED = new RuleSets(List.of(JUDGE_1, JUDGE_2, JUDGE_3, JUDGE_4, JUDGE_5));

    /** The one that a new run or a new campaign gets. */
    public RuleSet latest() {
        return all.getLast();
    }

    public Optional<RuleSet> find(int version) {
        return all.stream().filter(rules -> rules.version() == version).findFirst();
    }

    /** The one that a run began with. */
    public RuleSet of(TrialEvidence evidence) {
        return require(evidence.header().judgeVersion(), evidence.runDir());
    }

    /** The subject is what needs the version, such as a run's folder or a campaign, for the error. */
    public RuleSet require(int version, String subject) {
        return find(version)
                .orElseThrow(() -> new InputException(subject + " needs version " + version
                        + " of the judge, which this release lacks. Upgrade Paceproof."));
    }
}
