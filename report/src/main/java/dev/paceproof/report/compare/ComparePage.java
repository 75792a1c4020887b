package dev.paceproof.report.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.core.evidence.RunHeader;
import dev.paceproof.core.identity.Host;
import dev.paceproof.core.json.Json;
import dev.paceproof.core.judge.Judgement;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.verdict.CompareResult;
import dev.paceproof.core.verdict.Verdict;
import dev.paceproof.report.gates.GateParts;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import java.util.ArrayList;
import java.util.List;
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
        summary.add(new Part.Notes("warning", Page.Tone.WARNING, result.warnings()));
        summary.add(new Part.Notes("limit", Page.Tone.NEUTRAL, result.limits()));
        summary.addAll(failures(result));
        summary.addAll(GateParts.failure(result.gates()));
        summary.add(new Part.Charts(CompareCharts.of(result, judgement)));
        if (result.pairs() > 0) {
            summary.add(CompareTables.sides(result));
        }
        summary.addAll(GateParts.list(result.gates()));
        summary.addAll(GateParts.suites(result.gates()));
        summary.add(new Part.Heading("What differs"));
        summary.add(CompareTables.differences(result));

        return new Page(
                result.name(),
                result.finished() ? Json.word(result.verdict()).replace('_', ' ') : "unfinished",
                tone(result.verdict()),
                result.summary(),
                summary,
                details(result, header, digest));
    }

    private static Part tiles(CompareResult result) {
        List<Double> interval = result.scoreInterval();
        boolean counts = result.verdict() != Verdict.INCORRECT && result.verdict() != Verdict.INVALID;
        return new Part.Tiles(List.of(
                new Part.Tile(
                        "score",
                        Format.percent(requireNonNull(result.score())),
                        interval == null
                                ? "no interval yet"
                                : "95% interval " + Format.percent(interval.getFirst()) + " to "
                                        + Format.percent(interval.getLast())),
                new Part.Tile(
                        "speed",
                        Format.times(requireNonNull(result.speedup())),
                        !counts
                                ? "does not count"
                                : interval == null
                                        ? ""
                                        : Format.times(1 / (1 - interval.getFirst())) + " to "
                                                + Format.times(1 / (1 - interval.getLast()))),
                new Part.Tile(
                        "pairs",
                        Integer.toString(result.pairs()),
                        "in " + Format.duration(result.time().totalMs()))));
    }

    private static List<Part> failures(CompareResult result) {
        List<Part> parts = new ArrayList<>();
        for (CompareResult.SideFailure failed : result.failures()) {
            String prompt = failed.failure().prompt();
            String log = failed.failure().logTail();
            if (prompt != null) {
                parts.add(new Part.Verbatim(
                        "The prompt that the " + failed.side() + " failed on", Format.shortened(prompt, 600)));
            }
            if (log != null) {
                parts.add(new Part.Verbatim(
                        "The end of the " + failed.side() + "'s log, block " + failed.block(),
                        log.isBlank() ? "(empty)" : log));
            }
        }
        return parts;
    }

    private static List<Part> details(CompareResult result, RunHeader header, @Nullable String digest) {
        List<Part> parts = new ArrayList<>(CompareTables.details(result));
        parts.addAll(GateParts.details(result.gates()));
        Host host = header.host();
        Double ownShare = result.time().ownShare();
        parts.add(new Part.Heading("The run"));
        parts.add(new Part.Table(
                List.of("what", "value"),
                List.of(
                        List.of("run", header.id() + ", started " + header.createdAt()),
                        List.of(
                                "host",
                                host.cpu() + ", " + Format.counted(host.cores(), "core") + ", "
                                        + Format.bytes(host.memoryBytes()) + ", " + host.os()),
                        List.of("GPUs", host.gpus().isEmpty() ? "none" : String.join(", ", host.gpus())),
                        List.of(
                                "time",
                                "starting engines "
                                        + Format.duration(result.time().startupMs()) + ", requests "
                                        + Format.duration(result.time().requestsMs()) + ", scoring "
                                        + Format.duration(result.time().scoringMs())
                                        + (ownShare == null
                                                ? ""
                                                : ", Paceproof's own share " + Format.percent(ownShare))),
                        List.of("seed", Long.toString(result.seed())),
                        List.of("Paceproof", header.paceproofVersion() + ", judge version " + result.judgeVersion()),
                        List.of("evidence digest", requireNonNullElse(digest, Format.ABSENT))),
                false));
        return parts;
    }

    private static Page.Tone tone(Verdict verdict) {
        return switch (verdict) {
            case FASTER, NOT_SLOWER -> Page.Tone.GOOD;
            case EQUIVALENT -> Page.Tone.NEUTRAL;
            case INCONCLUSIVE, INVALID -> Page.Tone.WARNING;
            case INCORRECT, OVER_BUDGET, SLOWER -> Page.Tone.BAD;
        };
    }
}
