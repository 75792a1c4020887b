package dev.paceproof.report.search;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.AddedSide;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.result.BisectResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.SearchResult;
import dev.paceproof.judge.result.TryResult;
import dev.paceproof.judge.result.TuneResult;
import dev.paceproof.judge.search.SearchJudgement;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.chart.Chart;
import dev.paceproof.report.compare.ComparePage;
import dev.paceproof.report.page.Overview;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.Change;
import dev.paceproof.report.trial.Overviews;
import dev.paceproof.report.trial.TrialParts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lays out the result of try, bisect or tune: what is particular to it, and then the comparison that it rests on. */
public final class SearchPage {
    private static final int VARIANTS_SHOWN_FIRST = 10;

    private final List<Part> summary = new ArrayList<>();
    private final List<Part> details = new ArrayList<>();

    private SearchPage() {}

    public static Page of(SearchJudgement judgement, TrialEvidence evidence, @Nullable String digest) {
        SearchResult result = judgement.result();
        SearchPage page = new SearchPage();
        switch (result) {
            case TryResult attempt -> page.attempt(attempt, evidence);
            case BisectResult bisection -> page.bisection(bisection, evidence);
            case TuneResult tuning -> page.tuning(tuning);
        }
        page.summary.add(Overviews.screenTerms());
        page.summary.add(new Part.Notes("warning", Page.Tone.WARNING, result.warnings()));
        judgement.shown().ifPresent(shown -> {
            if (result instanceof TryResult) {
                page.summary.addAll(ComparePage.failure(shown));
            } else {
                page.details.addAll(ComparePage.failure(shown));
            }
            page.details.addAll(ComparePage.figures(shown));
        });
        page.details.addAll(TrialParts.run(evidence.header(), result.time(), digest));
        String badge = !result.finished()
                ? "unfinished"
                : result instanceof TryResult own && (own.promoted() || own.verdict() == Verdict.SCREENED)
                        ? own.promoted() ? "promoted" : "not promising"
                        : TrialParts.words(result.conclusion());
        Page.Tone tone = result.exitStatus() == 0
                ? Page.Tone.GOOD
                : result instanceof TryResult own
                        ? TrialParts.tone(own.verdict())
                        : result.exitStatus() == 1 ? Page.Tone.NEUTRAL : Page.Tone.WARNING;
        return new Page(result.name(), badge, tone, result.summary(), page.summary, page.details)
                .with(overview(judgement, result, evidence));
    }

    private static Part.Tile launches(SearchResult result) {
        return new Part.Tile(
                "launches",
                Integer.toString(result.launches()),
                "in " + Format.duration(result.time().totalMs()));
    }

    private void attempt(TryResult result, TrialEvidence evidence) {
        List<Part.Tile> tiles = new ArrayList<>();
        if (result.speedup() != null && result.verdict() != Verdict.INCORRECT && result.verdict() != Verdict.INVALID) {
            tiles.add(new Part.Tile(
                    "against the best", Format.times(result.speedup()), TrialParts.speeds(result.scoreInterval())));
        }
        Optional.ofNullable(result.total())
                .filter(_ -> result.parent().attempt() > 0)
                .ifPresent(total -> tiles.add(new Part.Tile(
                        "against the original",
                        Format.times(total.speedup()),
                        "from one pair; `try --total` gives an interval")));
        tiles.add(launches(result));
        summary.add(new Part.Tiles(tiles));
        Optional.ofNullable(evidence.identity().added().get(Side.CANDIDATE))
                .map(AddedSide::unavailable)
                .ifPresent(why -> summary.add(new Part.Verbatim("The build", why)));
    }

    private void bisection(BisectResult result, TrialEvidence evidence) {
        summary.add(new Part.Tiles(List.of(
                new Part.Tile(
                        "versions",
                        Integer.toString(result.versions()),
                        result.tried().size() + " of them tried"),
                launches(result))));
        Optional.ofNullable(result.bugReport())
                .ifPresent(text -> summary.add(new Part.Verbatim("For a bug report", text)));
        List<BisectResult.Version> placed = result.tried().stream()
                .filter(version -> version.level() != null)
                .toList();
        if (placed.size() > 1) {
            summary.add(new Part.Charts(List.of(new Chart(
                    "Which end each version resembles",
                    "0 is like the good end, and 1 like the bad one.",
                    "version, from the good end",
                    "level",
                    true,
                    List.of(
                            points("tried", Chart.Mark.DOTS, 1, placed),
                            points(
                                    "culprit",
                                    Chart.Mark.RINGS,
                                    2,
                                    placed.stream()
                                            .filter(version -> version.label().equals(result.culprit()))
                                            .toList())),
                    List.of(new Chart.Guide("good", 0), new Chart.Guide("bad", 1))))));
        }
        summary.add(new Part.Table(
                List.of("number", "version", "launches", "found"),
                result.tried().stream()
                        .map(version -> List.of(
                                Integer.toString(version.index()),
                                Format.shortened(version.title(), 60),
                                Integer.toString(version.launches()),
                                version.skipped() != null
                                        ? "skipped: " + Format.shortened(version.skipped(), 100)
                                        : version.level() == null
                                                ? Format.ABSENT
                                                : version.label().equals(result.culprit())
                                                        ? "the culprit"
                                                        : version.level() > 0.5
                                                                ? "like the bad end"
                                                                : "like the good end"))
                        .toList(),
                false));
        evidence.identity()
                .added()
                .values()
                .forEach(added -> Optional.ofNullable(added.unavailable())
                        .ifPresent(why -> details.add(
                                new Part.Verbatim("Why " + added.side().name() + " was skipped", why))));
    }

    private static Chart.Series points(String name, Chart.Mark mark, int colour, List<BisectResult.Version> versions) {
        return new Chart.Series(
                name,
                mark,
                colour,
                versions.stream()
                        .map(version ->
                                Chart.Point.at(version.index(), requireNonNull(version.level()), version.title()))
                        .toList());
    }

    private void tuning(TuneResult result) {
        List<Part.Tile> tiles = new ArrayList<>();
        Optional.ofNullable(result.speedup())
                .ifPresent(speedup -> tiles.add(
                        new Part.Tile("winner", Format.times(speedup), TrialParts.speeds(result.scoreInterval()))));
        tiles.add(new Part.Tile(
                "variants tried",
                Integer.toString(result.variants().size()),
                String.format(Locale.ROOT, "of %,d", result.combinations())));
        tiles.add(launches(result));
        summary.add(new Part.Tiles(tiles));
        Optional.ofNullable(result.winnerCommand()).ifPresent(command -> {
            summary.add(new Part.Command("The winner's command line", command));
            summary.add(
                    new Part.Notes(
                            "limit",
                            Page.Tone.NEUTRAL,
                            List.of(
                                    "The winner is proved better than the baseline. That no other combination is better still is a best guess.")));
        });
        List<TuneResult.Variant> variants = List.copyOf(result.variants().values());
        summary.add(new Part.Heading(
                variants.size() > VARIANTS_SHOWN_FIRST
                        ? "The best variants, by their screens. The report has all " + variants.size()
                        : "The variants, by their screens"));
        summary.add(table(result, variants.stream().limit(VARIANTS_SHOWN_FIRST).toList()));
        if (variants.size() > VARIANTS_SHOWN_FIRST) {
            details.add(new Part.Heading("Every variant"));
            details.add(table(result, variants));
        }
        details.add(new Part.Notes(
                "out",
                Page.Tone.BAD,
                variants.stream()
                        .filter(variant -> !variant.reasons().isEmpty())
                        .map(variant ->
                                variant.label() + " – " + variant.reasons().getFirst())
                        .toList()));
    }

    private static Part table(TuneResult result, List<TuneResult.Variant> variants) {
        boolean goodput = result.primaryMetric() == Policy.PrimaryMetric.GOODPUT;
        List<List<String>> rows = new ArrayList<>(List.of(row("baseline", "", null, null, result.baseline(), goodput)));
        variants.forEach(variant -> rows.add(row(
                variant.label(),
                variant.label().equals(result.winner())
                        ? "winner"
                        : variant.outOfMemory()
                                ? "out of memory"
                                : variant.reasonCodes().contains(Code.STABILITY_FAILED)
                                        ? "crashed"
                                        : TrialParts.words(variant.verdict()),
                variant.screenedScore(),
                variant.verdict() == Verdict.INCORRECT ? null : result.baseline(),
                variant.figures(),
                goodput)));
        return new Part.Table(
                List.of(
                        "variant",
                        "verdict",
                        "speed",
                        goodput ? "goodput, req/s" : "tok/s",
                        "TTFT p99, ms",
                        "ITL p99, ms"),
                rows,
                true);
    }

    private static List<String> row(
            String label,
            String verdict,
            @Nullable Double score,
            TuneResult.@Nullable Figures baseline,
            TuneResult.@Nullable Figures measured,
            boolean goodput) {
        Optional<TuneResult.Figures> base = Optional.ofNullable(baseline);
        Optional<TuneResult.Figures> figures = Optional.ofNullable(measured);
        return List.of(
                label,
                verdict,
                score == null
                        ? Format.ABSENT
                        : verdict.equals("incorrect") ? "does not count" : Format.times(1 / (1 - score)),
                goodput
                        ? figures.map(TuneResult.Figures::goodput)
                                .map(best -> Format.number(best.requestsPerS()) + " at " + best.slots())
                                .orElse(Format.ABSENT)
                        : Change.HIGHER_IS_BETTER.after(
                                base.map(TuneResult.Figures::outputTokensPerS).orElse(null),
                                figures.map(TuneResult.Figures::outputTokensPerS)
                                        .orElse(null)),
                Change.LOWER_IS_BETTER.after(
                        base.map(TuneResult.Figures::ttftMs).map(Summary::p99).orElse(null),
                        figures.map(TuneResult.Figures::ttftMs)
                                .map(Summary::p99)
                                .orElse(null)),
                Change.LOWER_IS_BETTER.after(
                        base.map(TuneResult.Figures::itlMs).map(Summary::p99).orElse(null),
                        figures.map(TuneResult.Figures::itlMs).map(Summary::p99).orElse(null)));
    }

    private static Overview overview(SearchJudgement judgement, SearchResult result, TrialEvidence evidence) {
        String what = switch (result) {
            case TryResult attempt ->
                (attempt.note().isBlank() ? "Attempt " + attempt.attempt() : Format.quoted(attempt.note()))
                        + " against "
                        + (attempt.parent().attempt() == 0
                                ? "the original"
                                : "attempt " + attempt.parent().attempt() + " ("
                                        + Format.shortened(attempt.parent().note(), 80) + ")");
            case BisectResult bisection ->
                Format.counted(bisection.versions(), "version") + ", from "
                        + Format.quoted(bisection.tried().getFirst().title()) + " to "
                        + Format.quoted(bisection.tried().getLast().title());
            case TuneResult tuning ->
                Format.counted(tuning.variants().size(), "combination") + " of flags against the baseline";
        };
        Optional<CompareResult> shown = judgement.shown().map(Judgement::result);
        return new Overview(
                what + ", on " + Overviews.load(evidence.spec().workload()) + ".",
                judgement
                        .shown()
                        .filter(_ -> result.exitStatus() == 0)
                        .map(proof -> Overviews.speed(proof, shown.orElseThrow()))
                        .orElse(""),
                shown.map(proof -> Overviews.covers(proof.verdict(), proof.gates(), proof.untested()))
                        .orElse(Overviews.NOT_JUDGED),
                result.finished() ? next(result) : Overviews.RESUME);
    }

    private static String next(SearchResult result) {
        return switch (result) {
            case TryResult attempt ->
                attempt.promoted()
                        ? "Keep this change, and build the next on it."
                        : attempt.verdict() == Verdict.INCORRECT
                                ? "Fix the change or undo it. Its speed does not count."
                                : attempt.verdict() == Verdict.INVALID
                                        ? "Fix the cause, and try it again."
                                        : "Undo this change before the next, or it will be a part of that one.";
            case BisectResult bisection ->
                bisection.bugReport() != null
                        ? "Paste the report's text into a bug report."
                        : bisection.outcome() == BisectResult.Outcome.ENDS_ALIKE
                                ? "Use the workload on which you saw the regression, or lower --tolerance to look for a smaller one."
                                : "See that both ends run, or give it more pairs, and run it again.";
            case TuneResult tuning ->
                tuning.winner() != null
                        ? "Use the winner's command line."
                        : "Keep the baseline, or search again with more launches or other factors.";
        };
    }
}
