package dev.paceproof.cli.options;

import dev.paceproof.evidence.bench.BenchEvidence;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.ablation.AblationJudgement;
import dev.paceproof.judge.bench.BenchOutcome;
import dev.paceproof.judge.bench.BenchTally;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.qualification.QualificationJudgement;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.judge.result.BisectResult;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.judge.result.TryResult;
import dev.paceproof.judge.result.TuneResult;
import dev.paceproof.judge.round.RoundJudgement;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.search.SearchJudgement;
import dev.paceproof.report.ablation.AblationPage;
import dev.paceproof.report.bench.BenchPage;
import dev.paceproof.report.check.CheckPage;
import dev.paceproof.report.compare.ComparePage;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.qualification.QualificationPage;
import dev.paceproof.report.round.RoundPage;
import dev.paceproof.report.search.SearchPage;
import dev.paceproof.trial.check.ServerCheck;
import dev.paceproof.trial.runs.RunIndex;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kinds of run, as {@code report}, {@code verify} and {@code runs} see them. */
public enum RunKind {
    COMPARE(CompareResult.class),
    ABLATE(AblationResult.class),
    QUALIFY(QualificationResult.class),
    ROUND(RoundResult.class),
    CHECK(CheckResult.class),
    BENCH(BenchResult.class),
    TRY(TryResult.class),
    BISECT(BisectResult.class),
    TUNE(TuneResult.class);

    private final Class<? extends RunResult> resultType;

    RunKind(Class<? extends RunResult> resultType) {
        this.resultType = resultType;
    }

    /** A run that has been judged from its evidence, by the rules of the version that its header records. */
    public record Judged(RunResult result, Supplier<Page> page) {}

    public static RunKind of(RunFolder folder) {
        String name = folder.header().kind();
        return Stream.of(values())
                .filter(kind -> Json.word(kind).equals(name))
                .findFirst()
                .orElseThrow(() -> new InputException(folder.root() + " is a run of kind \"" + name
                        + "\", which this release does not know. Upgrade Paceproof."));
    }

    /** The result as the run wrote it. */
    public static RunResult recorded(RunFolder folder) {
        return folder.read(RunFolder.RESULT, of(folder).resultType);
    }

    /** From the rest of the evidence alone. */
    public static Judged judge(RunFolder folder) {
        String digest = folder.seals().digest();
        return switch (of(folder)) {
            case COMPARE, ABLATE, QUALIFY, ROUND, TRY, BISECT, TUNE -> judge(new TrialFiles(folder).read(), digest);
            case CHECK -> {
                CheckResult result = ServerCheck.judge(folder);
                yield new Judged(result, () -> CheckPage.of(result, folder.header(), digest));
            }
            case BENCH -> {
                BenchOutcome outcome = BenchTally.recompute(new BenchEvidence(folder));
                yield new Judged(outcome.result(), () -> BenchPage.of(outcome, folder.finished()));
            }
        };
    }

    /** For a trial whose evidence has been read already. */
    public static Judged judge(TrialEvidence evidence, @Nullable String digest) {
        return switch (Job.ofKind(evidence.header().kind()).orElseThrow()) {
            case COMPARE -> {
                Judgement judgement = Judgement.of(evidence);
                yield new Judged(judgement.result(), () -> ComparePage.of(judgement, evidence.header(), digest));
            }
            case ABLATE -> {
                AblationJudgement judgement = new AblationJudgement(evidence);
                yield new Judged(judgement.result(), () -> AblationPage.of(judgement, digest));
            }
            case QUALIFY -> {
                QualificationJudgement judgement = new QualificationJudgement(evidence);
                yield new Judged(judgement.result(), () -> QualificationPage.of(judgement, evidence, digest));
            }
            case TRY, BISECT, TUNE -> {
                SearchJudgement judgement = SearchJudgement.of(evidence, RuleSets.RELEASED.of(evidence));
                yield new Judged(judgement.result(), () -> SearchPage.of(judgement, evidence, digest));
            }
            case ROUND -> {
                RoundResult result = new RoundJudgement(evidence).result();
                yield new Judged(result, () -> RoundPage.of(result, evidence.header(), digest));
            }
        };
    }

    /** The evidence alone cannot tell a run that is under way from one that was killed. */
    public static Page page(RunFolder folder, RunIndex index, Judged judged) {
        return index.isRunning(folder)
                ? judged.page().get().whileRunning()
                : judged.page().get();
    }
}
