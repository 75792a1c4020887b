package dev.paceproof.report.compare;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.GateNames;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.gates.GateParts;
import dev.paceproof.report.gates.MarginParts;
import dev.paceproof.report.gates.ScopeParts;
import dev.paceproof.report.page.Overview;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.LaunchSpeedParts;
import dev.paceproof.report.trial.Overviews;
import dev.paceproof.report.trial.Reproduction;
import dev.paceproof.report.trial.StageParts;
import dev.paceproof.report.trial.TimeParts;
import dev.paceproof.report.trial.TrialParts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out a comparison's result. */
public final class ComparePage {
    private static final String GATES = "Gates: the checks that it must pass";

    private ComparePage() {}

    public static Page of(Judgement judgement, RunHeader header, @Nullable String digest) {
        CompareResult result = judgement.result();
        boolean counts = result.verdict() != Verdict.INCORRECT && result.verdict() != Verdict.INVALID;
        List<Part> summary = new ArrayList<>();
        List<Part> details = new ArrayList<>();
        if (result.score() != null && counts) {
            summary.add(tiles(result));
        }
        summary.add(Overviews.terms());
        boolean explained = result.verdict() == Verdict.INCORRECT || result.verdict() == Verdict.OVER_BUDGET;
        if (!explained) {
            summary.add(new Part.Notes(
                    "why",
                    Page.Tone.NEUTRAL,
                    result.reasons().stream()
                            .skip(result.verdict() == Verdict.INVALID ? 1 : 0)
                            .toList()));
        }
        summary.add(new Part.Notes("warning", Page.Tone.WARNING, result.warnings()));
        summary.addAll(TrialParts.resume(result.resumeCommand()));
        boolean damageFirst = judgement.policy().untimed() || judgement.policy().fidelity() == Policy.Fidelity.LOSSY;
        (damageFirst ? summary : details).addAll(ScopeParts.damage(result.damage()));
        summary.addAll(failure(judgement));
        if (counts) {
            summary.addAll(speed(judgement, result));
        }
        summary.addAll(GateParts.list(GATES, result.gates()));
        summary.addAll(ScopeParts.untested(result.verdict() == Verdict.INCORRECT ? null : result.untested()));
        summary.add(new Part.Notes("limit", Page.Tone.NEUTRAL, result.limits()));
        summary.addAll(GateParts.suites(result.gates()));
        summary.add(new Part.Heading("What differs"));
        summary.add(TrialParts.differences(result.differences(), Side.BASELINE, Side.CANDIDATE));
        summary.addAll(judgement.policy().untimed() ? List.of() : TimeParts.line(result.time()));
        if (counts) {
            Optional.ofNullable(result.breakdown())
                    .or(judgement::breakdown)
                    .ifPresent(stages -> details.addAll(StageParts.byTier(stages)));
            details.addAll(CompareTables.details(result));
        } else if (result.pairs() > 0) {
            details.add(new Part.Charts(
                    MarginParts.byPosition(requireNonNull(result.gates().get(GateNames.FIDELITY)))));
            details.addAll(List.of(
                    new Part.Heading(
                            "Figures that do not count, since the verdict is " + TrialParts.words(result.verdict())),
                    CompareTables.sides(result, false)));
        }
        details.addAll(GateParts.details(result.gates()));
        details.addAll(TrialParts.run(header, result.time(), digest));
        return new Page(
                        result.name(),
                        result.finished() ? TrialParts.words(result.verdict()) : "unfinished",
                        TrialParts.tone(result.verdict()),
                        result.summary(),
                        summary,
                        details)
                .with(new Overview(
                        Overviews.compared(judgement.evidence()),
                        Overviews.speed(judgement, result),
                        Overviews.covers(result.verdict(), result.gates(), result.untested()),
                        Overviews.next(result.verdict(), result.finished())));
    }

    private static List<Part> speed(Judgement judgement, CompareResult result) {
        if (result.pairs() == 0) {
            return List.of();
        }
        List<Part> parts = new ArrayList<>();
        Optional.ofNullable(result.breakdown())
                .or(judgement::breakdown)
                .ifPresent(stages -> parts.addAll(StageParts.overall(stages)));
        parts.addAll(List.of(
                new Part.Heading("Side by side"),
                CompareTables.sides(result, true),
                new Part.Charts(CompareCharts.of(result, judgement))));
        parts.addAll(new LaunchSpeedParts(result.primaryMetric())
                .add(Side.BASELINE, Side.CANDIDATE, result.launchSpeeds())
                .parts());
        return parts;
    }

    /** What shows a failure, for a page whose job rests on this comparison. */
    public static List<Part> failure(Judgement judgement) {
        CompareResult result = judgement.result();
        List<Part> again = Reproduction.of(judgement);
        return Stream.of(
                        TrialParts.failures(result.failures()),
                        GateParts.failure(result.gates(), again.stream().noneMatch(Part.Verbatim.class::isInstance)),
                        again)
                .flatMap(List::stream)
                .toList();
    }

    /** Its figures and gates, for such a page. */
    public static List<Part> figures(Judgement judgement) {
        CompareResult result = judgement.result();
        List<Part> parts = new ArrayList<>();
        if (result.pairs() > 0) {
            parts.addAll(
                    result.verdict() == Verdict.INCORRECT || result.verdict() == Verdict.INVALID
                            ? List.of()
                            : speed(judgement, result));
            parts.addAll(GateParts.list(GATES, result.gates()));
            parts.addAll(ScopeParts.untested(result.untested()));
        }
        return parts;
    }

    private static Part tiles(CompareResult result) {
        List<Double> interval = result.scoreInterval();
        return new Part.Tiles(List.of(
                new Part.Tile(
                        "score",
                        Format.percent(requireNonNull(result.score())),
                        result.verdict() == Verdict.SCREENED
                                ? "a first look, from one pair"
                                : interval == null ? "no interval yet" : "95% interval " + Format.interval(interval)),
                new Part.Tile("speed", Format.times(requireNonNull(result.speedup())), TrialParts.speeds(interval)),
                new Part.Tile(
                        "pairs",
                        Integer.toString(result.pairs()),
                        "in " + Format.duration(result.time().totalMs()))));
    }
}
