package dev.paceproof.report.compare;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.gates.GateParts;
import dev.paceproof.report.gates.ScopeParts;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.LaunchSpeedParts;
import dev.paceproof.report.trial.TimeParts;
import dev.paceproof.report.trial.TrialParts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out a comparison's result. */
public final class ComparePage {
    private ComparePage() {}

    public static Page of(Judgement judgement, RunHeader header, @Nullable String digest) {
        CompareResult result = judgement.result();
        List<Part> summary = new ArrayList<>();
        if (result.score() != null) {
            summary.add(tiles(result));
        }
        boolean explained = result.verdict() == Verdict.INCORRECT || result.verdict() == Verdict.OVER_BUDGET;
        if (!explained) {
            summary.add(new Part.Notes(
                    "why",
                    Page.Tone.NEUTRAL,
                    result.reasons().stream()
                            .skip(result.verdict() == Verdict.INVALID ? 1 : 0)
                            .toList()));
        }
        summary.addAll(TrialParts.resume(result.resumeCommand()));
        boolean damageFirst = judgement.policy().untimed() || judgement.policy().fidelity() == Policy.Fidelity.LOSSY;
        summary.addAll(ScopeParts.damage(damageFirst ? result.damage() : null));
        summary.add(new Part.Notes("warning", Page.Tone.WARNING, result.warnings()));
        summary.add(new Part.Notes("limit", Page.Tone.NEUTRAL, result.limits()));
        summary.addAll(judgement.policy().untimed() ? List.of() : TimeParts.line(result.time()));
        summary.addAll(TrialParts.failures(result.failures()));
        summary.addAll(GateParts.failure(result.gates()));
        summary.add(new Part.Charts(CompareCharts.of(result, judgement)));
        if (result.pairs() > 0) {
            summary.add(CompareTables.sides(result));
        }
        summary.addAll(new LaunchSpeedParts(result.primaryMetric())
                .add(Side.BASELINE, Side.CANDIDATE, result.launchSpeeds())
                .parts());
        summary.addAll(GateParts.list("Gates", result.gates()));
        summary.addAll(ScopeParts.untested(result.verdict() == Verdict.INCORRECT ? null : result.untested()));
        summary.addAll(GateParts.suites(result.gates()));
        summary.add(new Part.Heading("What differs"));
        summary.add(TrialParts.differences(result.differences(), Side.BASELINE, Side.CANDIDATE));

        return new Page(
                result.name(),
                result.finished() ? TrialParts.words(result.verdict()) : "unfinished",
                TrialParts.tone(result.verdict()),
                result.summary(),
                summary,
                Stream.concat(
                                ScopeParts.damage(damageFirst ? null : result.damage()).stream(),
                                details(result, header, digest).stream())
                        .toList());
    }

    /** What shows a failure, for a page whose job rests on this comparison. */
    public static List<Part> failure(Judgement judgement) {
        CompareResult result = judgement.result();
        return Stream.concat(
                        TrialParts.failures(result.failures()).stream(), GateParts.failure(result.gates()).stream())
                .toList();
    }

    /** Its figures and gates, for such a page. */
    public static List<Part> figures(Judgement judgement) {
        CompareResult result = judgement.result();
        List<Part> parts = new ArrayList<>();
        if (result.pairs() > 0) {
            parts.addAll(List.of(
                    new Part.Heading("The fresh pairs"),
                    new Part.Charts(CompareCharts.of(result, judgement)),
                    CompareTables.sides(result)));
            parts.addAll(GateParts.list("Gates", result.gates()));
            parts.addAll(ScopeParts.untested(result.untested()));
        }
        return parts;
    }

    private static Part tiles(CompareResult result) {
        List<Double> interval = result.scoreInterval();
        boolean counts = result.verdict() != Verdict.INCORRECT && result.verdict() != Verdict.INVALID;
        return new Part.Tiles(List.of(
                new Part.Tile(
                        "score",
                        Format.percent(requireNonNull(result.score())),
                        result.verdict() == Verdict.SCREENED
                                ? "a first look, from one pair"
                                : interval == null ? "no interval yet" : "95% interval " + Format.interval(interval)),
                new Part.Tile(
                        "speed",
                        Format.times(requireNonNull(result.speedup())),
                        !counts ? "does not count" : TrialParts.speeds(interval)),
                new Part.Tile(
                        "pairs",
                        Integer.toString(result.pairs()),
                        "in " + Format.duration(result.time().totalMs()))));
    }

    private static List<Part> details(CompareResult result, RunHeader header, @Nullable String digest) {
        List<Part> parts = new ArrayList<>(CompareTables.details(result));
        parts.addAll(GateParts.details(result.gates()));
        parts.addAll(TrialParts.run(header, result.time(), digest));
        return parts;
    }
}
