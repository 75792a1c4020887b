package dev.paceproof.report.qualification;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.qualification.QualificationJudgement;
import dev.paceproof.judge.result.Breakdown;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.qualification.Artifact;
import dev.paceproof.judge.result.qualification.FinalSmoke;
import dev.paceproof.judge.result.qualification.Headline;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.chart.IntervalChart;
import dev.paceproof.report.gates.GateParts;
import dev.paceproof.report.gates.ScopeParts;
import dev.paceproof.report.page.Overview;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.Change;
import dev.paceproof.report.trial.Overviews;
import dev.paceproof.report.trial.Reproduction;
import dev.paceproof.report.trial.StageParts;
import dev.paceproof.report.trial.TrialParts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out a qualification's result, with what the build costs beside what it gains. */
public final class QualificationPage {
    private final QualificationResult result;
    private final Headline headline;

    private QualificationPage(QualificationResult result) {
        this.result = result;
        headline = result.headline();
    }

    public static Page of(QualificationJudgement judgement, TrialEvidence evidence, @Nullable String digest) {
        QualificationResult result = judgement.result();
        QualificationPage page = new QualificationPage(result);
        Judgement best = Judgement.of(new TwoSides(evidence, result.headline().reference(), Side.CANDIDATE).compared());
        boolean counts = result.verdict() != Verdict.INCORRECT && result.verdict() != Verdict.INVALID;
        Optional<Breakdown> stages = counts ? best.breakdown() : Optional.empty();
        List<Part> details = Stream.of(
                        Reproduction.of(best),
                        stages.map(StageParts::overall).orElse(List.of()),
                        stages.map(StageParts::byTier).orElse(List.of()),
                        counts ? SpeedParts.chat(result) : List.<Part>of(),
                        counts ? SpeedParts.throughput(result) : List.<Part>of(),
                        SpeedParts.startup(result),
                        ResourceParts.of(result),
                        CheckParts.of(result),
                        page.builds(),
                        TrialParts.run(evidence.header(), result.time(), digest))
                .flatMap(List::stream)
                .toList();
        return new Page(
                        result.name(),
                        result.passed()
                                ? "qualified"
                                : result.finished() ? TrialParts.words(result.verdict()) : "unfinished",
                        result.verdict() == Verdict.EQUIVALENT ? Page.Tone.BAD : TrialParts.tone(result.verdict()),
                        result.summary(),
                        page.summary(),
                        details)
                .with(new Overview(
                        Overviews.compared(best.evidence())
                                .replace(
                                        "against the baseline (",
                                        "against " + result.headline().reference() + " ("),
                        counts ? stages.map(StageParts::sentence).orElse("") : "It does not count.",
                        Overviews.covers(result.verdict(), result.gates(), result.untested()),
                        result.passed()
                                ? "Release this build. `paceproof verify --artifact` shows later that a file is the one measured."
                                : result.verdict() == Verdict.OVER_BUDGET
                                        ? "Bring the build within its targets and ceilings, or change those."
                                        : Overviews.next(result.verdict(), result.finished())));
    }

    private List<Part> summary() {
        List<Part> parts = new ArrayList<>();
        // The figures of a build that is wrong, or of a trial that cannot be trusted, are no gains.
        boolean counts = headline.score() != null
                && result.verdict() != Verdict.INCORRECT
                && result.verdict() != Verdict.INVALID;
        if (counts) {
            parts.add(tiles());
        }
        parts.add(new Part.Notes(
                "why", Page.Tone.BAD, result.reasons().stream().skip(1).toList()));
        parts.add(Overviews.terms());
        parts.addAll(TrialParts.resume(result.resumeCommand()));
        parts.add(new Part.Notes("warning", Page.Tone.WARNING, result.warnings()));
        parts.addAll(TrialParts.failures(result.failures()));
        parts.addAll(GateParts.failure(result.gates()));
        if (counts) {
            parts.addAll(gainsAndCosts());
            parts.addAll(references());
            parts.addAll(targets());
        } else if (headline.score() != null) {
            parts.add(new Part.Paragraph("No speed that was measured in this run counts."));
        }
        parts.add(new Part.Heading("What this is bound to"));
        parts.add(new Part.Table(List.of("what", "value"), binding(), false));
        parts.add(new Part.Notes("limit", Page.Tone.NEUTRAL, result.limits()));
        parts.addAll(ScopeParts.damage(result.damage()));
        parts.addAll(ScopeParts.untested(result.untested()));
        return parts;
    }

    private Part tiles() {
        List<Part.Tile> tiles = new ArrayList<>();
        tiles.add(new Part.Tile(
                "speed against " + headline.reference(),
                Format.times(requireNonNull(headline.speedup())),
                "score " + Format.percent(requireNonNull(headline.score())) + ", "
                        + Format.counted(headline.pairs(), "pair")));
        result.costs()
                .forEach((target, cost) -> tiles.add(new Part.Tile(
                        name(target),
                        Change.signed(cost.change()),
                        "mean change in a pair; the medians are " + cost.unit().amount(cost.reference()) + " → "
                                + cost.unit().amount(cost.candidate()))));
        return new Part.Tiles(tiles);
    }

    /** Every row is a change in something of which less is better, so that gains and costs share one scale. */
    private List<Part> gainsAndCosts() {
        List<IntervalChart.Row> rows = new ArrayList<>();
        rows.add(less("the workload's time", requireNonNull(headline.score()), headline.scoreInterval()));
        Optional.ofNullable(result.chat())
                .map(chat -> chat.paired().get(headline.reference()))
                .ifPresent(chat -> rows.add(less("chat latency", chat.score(), chat.scoreInterval())));
        result.costs()
                .forEach((target, cost) -> rows.add(
                        new IntervalChart.Row(name(target), cost.change(), cost.interval(), cost.interval() != null)));
        return List.of(
                new Part.Heading("Gains and costs, against " + headline.reference()),
                new Part.Table(
                        List.of("less is better", "change", "95% interval", "reading"),
                        rows.stream()
                                .map(row -> List.of(
                                        row.label(),
                                        Change.signed(row.value()),
                                        Format.interval(row.interval()),
                                        reading(row.interval())))
                                .toList(),
                        true),
                new Part.Intervals(new IntervalChart(
                        "Change against " + headline.reference(),
                        "Left of zero is a gain, and right of it a cost. Each is taken over pairs of fresh launches.",
                        "% more",
                        null,
                        rows)));
    }

    private static IntervalChart.Row less(String label, double score, @Nullable List<Double> interval) {
        return new IntervalChart.Row(
                label,
                -score,
                interval == null ? null : List.of(-interval.getLast(), -interval.getFirst()),
                interval != null);
    }

    private static String reading(@Nullable List<Double> change) {
        return change == null
                ? "too few pairs"
                : change.getLast() < 0 ? "gain" : change.getFirst() > 0 ? "a cost:" + Part.Table.WORSE : "within noise";
    }

    private static String name(Target cost) {
        return switch (cost) {
            case STARTUP_REGRESSION -> "start to first answer";
            case MEMORY_REGRESSION -> "peak memory";
            case GPU_MEMORY_REGRESSION -> "peak GPU memory";
            case TTFT_REGRESSION -> "first-token time";
            default -> TrialParts.words(cost);
        };
    }

    private List<Part> references() {
        return List.of(
                new Part.Heading("Speed against each reference"),
                new Part.Table(
                        List.of(
                                "reference",
                                "its tokens a second",
                                "the candidate's",
                                "speed",
                                "95% interval",
                                "verdict"),
                        result.references().values().stream()
                                .map(each -> List.of(
                                        each.reference()
                                                + (result.references().size() > 1 && each.equals(headline)
                                                        ? " (best)"
                                                        : ""),
                                        Format.number(each.referenceOutputTokensPerS()),
                                        Format.number(each.candidateOutputTokensPerS()),
                                        Target.Unit.TIMES.amount(each.speedup()),
                                        TrialParts.speeds(each.scoreInterval()),
                                        TrialParts.words(each.verdict())))
                                .toList(),
                        true));
    }

    private List<Part> targets() {
        List<Part> parts = new ArrayList<>(List.of(new Part.Heading("Targets")));
        result.targets()
                .values()
                .forEach(check -> parts.add(new Part.Notes(
                        TrialParts.words(check.status()),
                        switch (check.status()) {
                            case PASSED -> Page.Tone.GOOD;
                            case FAILED -> Page.Tone.BAD;
                            case UNDECIDED, NOT_RUN -> Page.Tone.WARNING;
                        },
                        List.of(check.summary()))));
        return result.targets().isEmpty() ? List.of() : parts;
    }

    private List<List<String>> binding() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("measured", describe(result.artifact())));
        FinalSmoke smoke = result.finalSmoke();
        rows.add(List.of(
                "shipped",
                smoke == null
                        ? "not tested"
                        : (smoke.sameAsMeasured() ? "the same" : "NOT the same: " + describe(smoke.artifact()))
                                + "; smoke test " + TrialParts.words(smoke.status())));
        rows.add(List.of("date", result.observedDate()));
        if (result.model() != null && !result.metadata().containsKey("model")) {
            rows.add(List.of("model", result.model()));
        }
        result.metadata()
                .forEach((key, value) -> rows.add(
                        List.of(key, Format.shortened(value.isString() ? value.asString() : value.toString(), 400))));
        return rows;
    }

    private static String describe(Artifact artifact) {
        return switch (artifact.kind()) {
            case IMAGE -> requireNonNull(artifact.name());
            case FILE -> artifact.name() + ", SHA-256 " + artifact.sha256();
            case FILES -> "program, weights and sources, SHA-256 " + artifact.sha256();
            case URL -> artifact.name() + ", which is only an address";
        };
    }

    private List<Part> builds() {
        List<Part> parts = new ArrayList<>(List.of(
                new Part.Heading("What differs"),
                TrialParts.differences(result.differences(), headline.reference(), Side.CANDIDATE),
                new Part.Heading("The sides")));
        result.sides()
                .forEach((name, build) -> parts.add(
                        new Part.Command(name + " (" + TrialParts.engine(build.engine()) + ")", build.command())));
        return parts;
    }
}
