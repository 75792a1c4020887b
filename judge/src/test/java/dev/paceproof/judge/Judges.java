package dev.paceproof.judge;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.Reference;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.ablation.AblationJudgement;
import dev.paceproof.judge.check.CheckJudgement;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.qualification.QualificationJudgement;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.round.RoundJudgement;
import dev.paceproof.testing.planted.Director;
import dev.paceproof.testing.planted.PlantedSpec;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The one place where these tests call the judges. */
public final class Judges implements Director {
    /** What one judge says of some evidence. */
    private record Judged(
            Supplier<Optional<Block>> next,
            Supplier<Optional<Block>> wrapUp,
            Function<String, List<AnswerPair>> unscored,
            Supplier<Object> result) {}

    private final PlantedSpec.Kind kind;
    private final IdentityHashMap<TrialEvidence, Judged> judged = new IdentityHashMap<>();

    private Judges(PlantedSpec.Kind kind) {
        this.kind = kind;
    }

    /** Runs a trial of any job but a check, and judges it. */
    public static Object result(PlantedTrial trial) {
        Judges judges = new Judges(trial.spec.kind);
        return judges.judge(trial.run(judges)).result().get();
    }

    /** Runs a trial of any job but a check. */
    public static TrialEvidence evidence(PlantedTrial trial) {
        return trial.run(new Judges(trial.spec.kind));
    }

    public static CompareResult compare(PlantedTrial trial) {
        return (CompareResult) result(trial);
    }

    public static AblationResult ablate(PlantedTrial trial) {
        return (AblationResult) result(trial);
    }

    public static RoundResult round(PlantedTrial trial) {
        return (RoundResult) result(trial);
    }

    public static QualificationResult qualify(PlantedTrial trial) {
        return (QualificationResult) result(trial);
    }

    public static CheckResult checkAlone(PlantedTrial trial) {
        return CheckJudgement.of(trial.checkOf(trial.candidate()), null);
    }

    public static CheckResult checkAgainstReference(PlantedTrial trial) {
        return CheckJudgement.of(
                trial.checkOf(trial.candidate()),
                Reference.of(trial.checkOf(trial.baseline())).orElseThrow());
    }

    @Override
    public Optional<Block> next(TrialEvidence evidence) {
        return judge(evidence).next().get();
    }

    @Override
    public Optional<Block> wrapUp(TrialEvidence evidence) {
        return judge(evidence).wrapUp().get();
    }

    @Override
    public List<AnswerId> unscored(TrialEvidence evidence, String side) {
        return judge(evidence).unscored().apply(side).stream()
                .map(pair ->
                        new AnswerId(pair.block(), pair.phase(), pair.baseline().index()))
                .toList();
    }

    private Judged judge(TrialEvidence evidence) {
        return judged.computeIfAbsent(evidence, _ -> switch (kind) {
            case COMPARE -> comparison(Judgement.of(evidence));
            case ABLATE -> {
                AblationJudgement ablation = new AblationJudgement(evidence);
                yield ablation(ablation, ablation::step, ablation::result);
            }
            case ROUND -> {
                RoundJudgement round = new RoundJudgement(evidence);
                yield ablation(round.screen(), round::step, round::result);
            }
            case QUALIFY -> qualification(new QualificationJudgement(evidence));
            case CHECK -> throw new IllegalArgumentException("A check has one launch, and no steps.");
        });
    }

    private static Judged comparison(Judgement judgement) {
        return new Judged(
                () -> switch (judgement.step()) {
                    case RUN_PAIR -> Optional.of(new Block(Purpose.PAIR, List.of(Side.BASELINE, Side.CANDIDATE)));
                    case SCORE -> Optional.of(new Block(Purpose.SCORING, List.of(Side.BASELINE)));
                    case STOP -> Optional.empty();
                },
                Optional::empty,
                _ -> judgement.sample().unscored(),
                judgement::result);
    }

    private static Judged ablation(
            AblationJudgement screen, Supplier<AblationJudgement.Step> step, Supplier<Object> result) {
        return new Judged(
                () -> block(step.get()),
                () -> block(screen.wrapUp()),
                side -> screen.entrant(side).awaitsScores()
                        ? screen.entrant(side).judgement().sample().unscored()
                        : List.of(),
                result);
    }

    private static Judged qualification(QualificationJudgement judgement) {
        return new Judged(
                () -> block(judgement.step()),
                () -> block(judgement.afterPairs()),
                side -> side.equals(Side.CANDIDATE) ? judgement.held().sample().unscored() : List.of(),
                judgement::result);
    }

    private static Optional<Block> block(AblationJudgement.Step step) {
        return step.stops() ? Optional.empty() : Optional.of(new Block(step.purpose(), step.sides()));
    }

    private static Optional<Block> block(QualificationJudgement.Step step) {
        return step.stops() ? Optional.empty() : Optional.of(new Block(step.purpose(), step.sides(), step.start()));
    }
}
