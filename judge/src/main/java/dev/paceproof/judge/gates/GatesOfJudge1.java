package dev.paceproof.judge.gates;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.gates.GateRule.Need;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The gates of version 1, in the order that a result lists them. They are frozen. */
public final class GatesOfJudge1 {
    private static final GateRule CANARIES =
            GateRule.eachCanary(Need.PASS, (sides, canary) -> CanaryGate.judge(sides.evidence(), canary.id()));
    private static final GateRule OUTPUT =
            always(GateId.OUTPUT, Need.PASS, sides -> OutputGate.judge(sides.answersUnderLoad()));

    /** Counts can be checked only where the baseline has a tokenizer, so a pass does not need them. */
    private static final GateRule TOKEN_COUNTS = always(
            GateId.TOKEN_COUNTS,
            Need.NO_FAILURE,
            sides -> TokenCountGate.judge(sides.evidence(), sides.answersUnderLoad(), sides.sample()));

    private static final GateRule SAMPLING = sampling(SamplingGate::judge);
    private static final GateRule SUITES =
            GateRule.eachSuite(Need.PASS, (sides, suite) -> SuiteGate.judge(sides.evidence(), suite));
    private static final GateRule SERVER_STABILITY =
            always(GateId.STABILITY, Need.PASS, sides -> ServerStabilityGate.judge(sides.evidence()));

    public static final GateSet ALL = new GateSet(
            List.of(
                    always(
                            GateId.STABILITY,
                            Need.PASS,
                            sides -> sides.failures().stability()),
                    GateRule.single(GateId.SWITCHES, Need.PASS, sides -> SwitchGate.judge(sides.evidence())),
                    CANARIES,
                    OUTPUT,
                    TOKEN_COUNTS,
                    always(GateId.FIDELITY, Need.PASS, GatesOfJudge1::fidelity),
                    GateRule.single(GateId.RIDERS, Need.PASS, sides -> RiderGate.judge(sides.policy(), sides.pairs())),
                    SAMPLING,
                    SUITES,
                    GateRule.single(
                            GateId.CEILINGS,
                            Need.BUDGET,
                            sides ->
                                    CeilingGate.judge(sides.policy().ceilings(), sides.baseline(), sides.candidate()))),
            ofCheck(
                    GateRule.eachCanary(Need.PASS, (sides, canary) -> CanaryGate.judgeAlone(sides.evidence(), canary)),
                    always(
                            GateId.OUTPUT,
                            Need.PASS,
                            sides -> OutputGate.judgeAlone(sides.evidence().launches(Side.CANDIDATE).stream()
                                    .flatMap(launch -> launch.requests(Phase.LOAD).stream())
                                    .toList())),
                    sampling(SamplingGate::judgeAlone),
                    GateRule.eachSuite(Need.PASS, (sides, suite) -> SuiteGate.judgeAlone(sides.evidence(), suite)),
                    always(
                            GateId.MATCH,
                            Need.NO_FAILURE,
                            _ -> Gate.notRun(
                                    "There is no reference. Record one with --save, and give it with --against."))),
            ofCheck(
                    CANARIES,
                    OUTPUT,
                    TOKEN_COUNTS,
                    SAMPLING,
                    SUITES,
                    always(
                            GateId.MATCH,
                            Need.PASS,
                            sides -> MatchGate.judge(sides.evidence(), sides.answersUnderLoad()))),
            GateRule.single(GateId.FIRST_ANSWER, Need.NO_FAILURE, sides -> FirstAnswerGate.fault(sides.evidence())),
            sides -> FidelityGate.worthScoringNow(sides.policy(), sides.sample()));

    private GatesOfJudge1() {}

    private static GateRule always(GateId id, Need need, Function<Comparison, Gate> judge) {
        return GateRule.single(id, need, judge.andThen(Optional::of));
    }

    private static GateRule sampling(Function<TrialEvidence, Gate> judge) {
        return GateRule.single(
                GateId.SAMPLING,
                Need.PASS,
                sides -> sides.checks().samplingPrompts() > 0
                        ? Optional.of(judge.apply(sides.evidence()))
                        : Optional.empty());
    }

    private static Gate fidelity(Comparison sides) {
        return FidelityGate.judge(sides.policy(), sides.answersUnderLoad(), sides.sample(), baselineIsSteady(sides));
    }

    static boolean baselineIsSteady(Comparison sides) {
        return sides.checks().canaries().stream()
                .anyMatch(canary -> CanaryGate.baselineIsSteady(sides.evidence(), canary.id()));
    }

    /** A check fails for a gate that did not run only if it was not finished. It names the others. */
    private static List<GateRule> ofCheck(GateRule... others) {
        return Stream.concat(Stream.of(SERVER_STABILITY), Stream.of(others).map(rule -> rule.needing(Need.NO_FAILURE)))
                .toList();
    }
}
