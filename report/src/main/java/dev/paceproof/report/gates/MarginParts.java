package dev.paceproof.report.gates;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.verdict.FidelityFigures;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.report.chart.Chart;
import dev.paceproof.report.page.Part;
import java.util.List;
import java.util.stream.IntStream;

/** Shows how far the candidate's tokens lie from the baseline's best. */
public final class MarginParts {
    private MarginParts() {}

    /** Nothing when no answer was scored. */
    public static List<Chart> byPosition(Gate fidelity) {
        FidelityFigures figures = fidelity.fidelity();
        if (figures == null || figures.baseline() == null || figures.candidate() == null) {
            return List.of();
        }
        return List.of(new Chart(
                "Margins along the answer",
                "A token's margin is how much lower its log-probability is than that of the baseline's likeliest token. This is its mean in the scored answers that differ. Honest sides overlap near 0.",
                "token",
                "mean margin",
                true,
                List.of(series(Side.BASELINE, 0, figures.baseline()), series(Side.CANDIDATE, 1, figures.candidate())),
                List.of(new Chart.Guide("", 0))));
    }

    private static Chart.Series series(String side, int colour, FidelityFigures.Margins margins) {
        return new Chart.Series(
                side,
                Chart.Mark.LINE_WITH_DOTS,
                colour,
                IntStream.range(0, margins.meanByPosition().size())
                        .mapToObj(i -> {
                            int token = 1 + i * margins.stretchTokens();
                            double mean = margins.meanByPosition().get(i);
                            return Chart.Point.at(
                                    token, mean, side + ", from token " + token + ": " + Format.number(mean));
                        })
                        .toList());
    }

    static List<Part> table(Gate gate) {
        FidelityFigures figures = gate.fidelity();
        if (figures == null || figures.baseline() == null || figures.candidate() == null) {
            return List.of();
        }
        return List.of(
                new Part.Heading("Margins of the "
                        + Format.counted(figures.scoredAnswers() - figures.identicalAnswers(), "scored answer")
                        + " that differ"),
                new Part.Table(
                        List.of("", "tokens", "not the best token", "mean margin", "largest"),
                        List.of(row(Side.BASELINE, figures.baseline()), row(Side.CANDIDATE, figures.candidate())),
                        true));
    }

    private static List<String> row(String side, FidelityFigures.Margins margins) {
        return List.of(
                side,
                Format.count(margins.tokens()),
                Format.percent(margins.notBestShare()),
                Format.number(margins.mean()),
                Format.number(margins.largest()));
    }

    /** The worst answer around its largest margin: its text with each parting in brackets, and a row for each. */
    static List<Part> tokens(Gate gate, boolean failed) {
        FidelityFigures.Excerpt worst =
                gate.fidelity() == null ? null : gate.fidelity().worst();
        if (worst == null || worst.tokens().isEmpty()) {
            return List.of();
        }
        return List.of(
                new Part.Heading("Token by token (" + (failed ? "" : "the worst answer; ") + worst.source() + ")"),
                new Part.Verbatim(
                        "The candidate's text; the baseline would not have chosen what is in brackets",
                        (worst.tokens().getFirst().position() > 0 ? "…" : "")
                                + worst.tokens().stream()
                                        .map(token -> token.margin() > 0 ? "[" + token.text() + "]" : token.text())
                                        .collect(joining())),
                new Part.Table(
                        List.of(
                                "token",
                                "the candidate's",
                                "the baseline's best",
                                "margin: how much less likely, in nats"),
                        worst.tokens().stream()
                                .filter(token -> token.margin() > 0)
                                .map(token -> List.of(
                                        Integer.toString(token.position() + 1),
                                        Format.quoted(token.text()),
                                        Format.quoted(token.best()),
                                        Format.number(token.margin())))
                                .toList(),
                        true));
    }
}
