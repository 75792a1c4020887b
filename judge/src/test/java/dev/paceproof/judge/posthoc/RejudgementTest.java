package dev.paceproof.judge.posthoc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.spec.DamageBudget;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.ablation.AblationJudgement;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.qualification.QualificationJudgement;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.round.RoundJudgement;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedSpec;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class RejudgementTest {
    private final PlantedTrial comparison = PlantedTrial.compare();

    private static Rejudgement rejudge(PlantedTrial trial, Consumer<PlantedSpec> change) {
        trial.spec.judgeVersion = RuleSets.RELEASED.latest().version();
        TrialEvidence evidence = Judges.evidence(trial);
        change.accept(trial.spec);
        return Rejudgement.of(evidence, trial.start().spec().policy());
    }

    private static CompareResult result(Rejudgement rejudgement) {
        return Judgement.of(rejudgement.evidence()).result();
    }

    /** Damage that fails numerical fidelity, and that a lossy budget admits. */
    private static void damage(PlantedSide side) {
        side.takes(0.5).timedAnswers(answer -> answer.partAfter(5).withMargins(0, 0, 0, 0, 0, 1, 1, 1));
    }

    @Test
    void aHigherGainIsHeldAgainstTheSamePairs() {
        comparison.candidate().takes(0.97);
        Rejudgement rejudgement = rejudge(comparison, spec -> spec.minGain = 0.04);
        assertThat(result(rejudgement).verdict()).isEqualTo(Verdict.EQUIVALENT);
        assertThat(rejudgement.needsMore()).isFalse();
        assertThat(rejudgement.changes())
                .singleElement()
                .satisfies(change -> assertThat(change.key() + " " + change.recorded() + " " + change.chosen())
                        .isEqualTo("min_gain 0.01 0.04"));
    }

    @Test
    void aGainInsideTheIntervalIsUndecidedAndNotUnfinished() {
        comparison.candidate().takes(0.8).scatters(0.01);
        Rejudgement rejudgement = rejudge(comparison, spec -> spec.minGain = 0.2);
        assertThat(result(rejudgement).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(result(rejudgement).reasonCodes()).contains(Code.EVIDENCE_ENDED);
        assertThat(result(rejudgement).summary()).doesNotContain("unfinished");
        assertThat(rejudgement.needsMore()).isTrue();
    }

    @Test
    void aNewCeilingOrAStricterFidelityCanOverturnAWin() {
        comparison.candidate().takes(0.5);
        assertThat(result(rejudge(comparison, spec -> spec.ttftP99Ms = 1.0)).verdict())
                .isEqualTo(Verdict.OVER_BUDGET);

        PlantedTrial rounding = PlantedTrial.compare();
        rounding.candidate().takes(0.5).timedAnswers(answer -> answer.partAfter(18));
        assertThat(result(rejudge(rounding, spec -> spec.fidelity = Policy.Fidelity.EXACT))
                        .verdict())
                .isEqualTo(Verdict.INCORRECT);
    }

    @Test
    void answersThatWereNeverScoredPassNothing() {
        comparison.spec.fidelity = Policy.Fidelity.EXACT;
        comparison.candidate().takes(0.5).timedAnswers(number -> number >= 75, answer -> answer.partAfter(18));
        Rejudgement rejudgement = rejudge(comparison, spec -> spec.fidelity = Policy.Fidelity.NUMERICAL);
        assertThat(result(rejudgement).pairs()).isEqualTo(6);
        assertThat(result(rejudgement).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(result(rejudgement).reasonCodes()).contains(Code.FIDELITY_NOT_RUN);
    }

    @Test
    void aBudgetOnWhatWasNeverMeasuredPassesNothing() {
        comparison.candidate().takes(0.5).timedAnswers(answer -> answer.partAfter(18));
        Rejudgement rejudgement = rejudge(comparison, spec -> {
            spec.lossy(0.4);
            spec.damageBudget = new DamageBudget(null, null, 0.1, null);
        });
        assertThat(result(rejudgement).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(result(rejudgement).reasonCodes()).contains(Code.DAMAGE_NOT_RUN);
    }

    @Test
    void aQualificationThatStoppedBeforeItsSmokeTestCannotPass() {
        PlantedTrial trial = PlantedTrial.qualification("stock");
        trial.candidate()
                .takes(0.5)
                .timedAnswers(
                        number -> number >= 75, answer -> answer.partAfter(5).withMargins(0, 0, 0, 0, 0, 3, 3, 3));
        Rejudgement rejudgement = rejudge(trial, spec -> spec.lossy(0.4));
        QualificationResult result = new QualificationJudgement(rejudgement.evidence()).result();
        assertThat(result.gates().get("fidelity").hasPassed()).isTrue();
        assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(result.reasonCodes()).containsExactly(Code.EVIDENCE_ENDED);
    }

    @Test
    void aVariantThatGotNoPairsWinsNothingUnderALooserFidelity() {
        PlantedTrial trial = PlantedTrial.ablation();
        trial.spec.minScoredAnswers = 12;
        damage(trial.add("quantized"));
        Rejudgement rejudgement = rejudge(trial, spec -> spec.lossy(0.4));
        AblationResult result = new AblationJudgement(rejudgement.evidence()).result();
        assertThat(result.variants().get("quantized").verdict()).isNotEqualTo(VariantVerdict.INCORRECT);
        assertThat(result.winner()).isNull();
        assertThat(rejudgement.needsMore()).isTrue();
    }

    @Test
    void aRoundLosesItsLeaderToAHigherGain() {
        PlantedTrial trial = PlantedTrial.round();
        trial.spec.minScoredAnswers = 12;
        Policy recorded = trial.start().spec().policy();
        trial.add("entry").takes(0.97);
        Rejudgement rejudgement = rejudge(trial, spec -> spec.minGain = 0.04);
        assertThat(new RoundJudgement(rejudgement.evidence()).result().leader()).isNull();
        assertThat(new RoundJudgement(rejudgement.evidence().under(recorded))
                        .result()
                        .leader())
                .isEqualTo("entry");
    }
}
