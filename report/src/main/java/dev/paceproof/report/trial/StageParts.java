package dev.paceproof.report.trial;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.result.Breakdown;
import dev.paceproof.judge.speed.PairedFigure;
import dev.paceproof.report.page.Part;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Says where a gain or a loss lies: in one sentence, and in a table. */
public final class StageParts {
    /** A stage is called unchanged when its whole interval lies within this share of no change. */
    private static final double UNCHANGED_WITHIN = 0.1;

    /** The sentence leaves out queueing that moved by less than this share of a request's time. */
    private static final double LEAST_QUEUE_SHARE = 0.05;

    private StageParts() {}

    /** Such as "Decode is 1.70× as fast; prefill is unchanged." */
    public static String sentence(Breakdown breakdown) {
        Breakdown.Stages stages = breakdown.overall();
        List<String> clauses = new ArrayList<>();
        Optional.ofNullable(stages.decodeMs()).ifPresent(decode -> clauses.add("decode " + pace(decode)));
        clauses.add((stages.serverQueueKnown() ? "prefill " : "prefill, with any queueing in the server, ")
                + pace(stages.prefillMs()));
        Breakdown.Shift queue = stages.queueMs();
        double requestMs = queue.baseline()
                + stages.prefillMs().baseline()
                + (stages.decodeMs() == null ? 0 : stages.decodeMs().baseline());
        if (Math.abs(queue.candidate() - queue.baseline()) >= LEAST_QUEUE_SHARE * requestMs && moved(queue)) {
            clauses.add("queueing went from " + Format.number(queue.baseline()) + " to "
                    + Format.number(queue.candidate()) + " ms");
        }
        shares(breakdown).forEach((name, share) -> {
            if (moved(share) && Math.abs(share.candidate() - share.baseline()) >= 0.01) {
                clauses.add(name + " went from " + Format.percent(share.baseline()) + " to "
                        + Format.percent(share.candidate()));
            }
        });
        String sentence = String.join("; ", clauses) + ".";
        return sentence.substring(0, 1).toUpperCase(Locale.ROOT) + sentence.substring(1);
    }

    private static Map<String, Breakdown.Shift> shares(Breakdown breakdown) {
        Map<String, Breakdown.Shift> shares = new LinkedHashMap<>();
        Optional.ofNullable(breakdown.draftAcceptance()).ifPresent(share -> shares.put("draft acceptance", share));
        Optional.ofNullable(breakdown.cacheHits()).ifPresent(share -> shares.put("cache hits", share));
        return shares;
    }

    private static boolean moved(Breakdown.Shift shift) {
        List<Double> ends = shift.differenceInterval();
        return ends != null && (ends.getFirst() > 0 || ends.getLast() < 0);
    }

    private static String pace(Breakdown.Shift shift) {
        PairedFigure figure = shift.ratio();
        if (figure == null) {
            return "could not be compared";
        }
        List<Double> ends = figure.ratioInterval();
        String size = figure.ratio() <= 1
                ? Format.times(1 / figure.ratio()) + " as fast"
                : Format.times(figure.ratio()) + " as slow";
        boolean shown =
                ends != null && (ends.getFirst() > 1 || ends.getLast() < 1) && Math.abs(figure.ratio() - 1) >= 0.02;
        return shown
                ? "is " + size
                : ends != null && ends.getFirst() > 1 - UNCHANGED_WITHIN && ends.getLast() < 1 + UNCHANGED_WITHIN
                        ? "is unchanged"
                        : Math.abs(figure.ratio() - 1) < UNCHANGED_WITHIN
                                ? "shows no clear change"
                                : "looks " + size + ", which may be noise";
    }

    public static List<Part> overall(Breakdown breakdown) {
        List<List<String>> rows = new ArrayList<>(rows("", breakdown.overall()));
        shares(breakdown)
                .forEach((name, share) -> rows.add(List.of(
                        name,
                        Format.percent(share.baseline()),
                        Format.percent(share.candidate()),
                        signed(100 * (share.candidate() - share.baseline())) + " points"
                                + (moved(share) && share.candidate() < share.baseline() - 0.01 ? Part.Table.WORSE : ""),
                        interval(share, 100))));
        return List.of(new Part.Heading("Where a request's time goes"), table(rows));
    }

    public static List<Part> byTier(Breakdown breakdown) {
        return breakdown.tiers().isEmpty()
                ? List.of()
                : List.of(
                        new Part.Heading("The same by tier, which is a prompt length or a dataset's category"),
                        table(breakdown.tiers().entrySet().stream()
                                .flatMap(tier -> rows(tier.getKey() + ": ", tier.getValue()).stream())
                                .toList()));
    }

    private static Part table(List<List<String>> rows) {
        return new Part.Table(List.of("mean, ms", Side.BASELINE, Side.CANDIDATE, "change", "95% interval"), rows, true);
    }

    private static List<List<String>> rows(String prefix, Breakdown.Stages stages) {
        return Stream.concat(
                        Stream.of(
                                row(
                                        prefix + (stages.serverQueueKnown() ? "queueing" : "queueing in the client"),
                                        stages.queueMs()),
                                row(
                                        prefix
                                                + (stages.serverQueueKnown()
                                                        ? "prefill"
                                                        : "prefill and the server's queue"),
                                        stages.prefillMs())),
                        Stream.ofNullable(stages.decodeMs()).map(decode -> row(prefix + "decode", decode)))
                .toList();
    }

    private static List<String> row(String name, Breakdown.Shift ms) {
        double change = ms.candidate() - ms.baseline();
        return List.of(
                name,
                Format.number(ms.baseline()),
                Format.number(ms.candidate()),
                signed(change)
                        + (change >= Math.max(1, 0.02 * ms.baseline()) && (moved(ms) || ms.differenceInterval() == null)
                                ? Part.Table.WORSE
                                : ""),
                interval(ms, 1));
    }

    private static String interval(Breakdown.Shift shift, double scale) {
        List<Double> ends = shift.differenceInterval();
        return ends == null ? Format.ABSENT : signed(scale * ends.getFirst()) + " to " + signed(scale * ends.getLast());
    }

    private static String signed(double value) {
        return (value > 0 ? "+" : "") + Format.number(value);
    }
}
