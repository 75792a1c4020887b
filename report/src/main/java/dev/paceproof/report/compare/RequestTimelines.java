package dev.paceproof.report.compare;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.report.chart.Chart;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Draws when each request of one pair's timed load waited, was prefilled and was decoded. */
final class RequestTimelines {
    private static final int MOST_REQUESTS = 120;

    private RequestTimelines() {}

    static List<Chart> of(LaunchPair pair) {
        double endS = Stream.of(pair.baseline(), pair.candidate())
                        .flatMap(launch -> shown(launch).stream())
                        .mapToLong(RequestRecord::endedUs)
                        .max()
                        .orElse(0)
                / 1e6;
        return Stream.of(Side.BASELINE, Side.CANDIDATE)
                .map(side -> chart(side, pair.launch(side), endS))
                .toList();
    }

    private static List<RequestRecord> shown(Launch launch) {
        return launch.requests(Phase.LOAD).stream()
                .sorted(Comparator.comparingLong(RequestRecord::scheduledUs))
                .limit(MOST_REQUESTS)
                .toList();
    }

    private static Chart chart(String side, Launch launch, double endS) {
        List<Chart.Point> waiting = new ArrayList<>();
        List<Chart.Point> prefill = new ArrayList<>();
        // A bar of no length gives both sides' charts the same scale.
        List<Chart.Point> decode = new ArrayList<>(List.of(new Chart.Point(endS, 1, endS, "")));
        List<Chart.Point> failed = new ArrayList<>();
        int row = 0;
        for (RequestRecord request : shown(launch)) {
            row++;
            double sentS = request.sentUs() / 1e6;
            double firstS = sentS + requireNonNullElse(Latencies.ttftMs(request), Latencies.e2eMs(request)) / 1000;
            String note = "request " + (request.index() + 1) + ": " + request.outputTokens() + " tokens in "
                    + Format.number(Latencies.e2eMs(request)) + " ms";
            if (request.sentUs() - request.scheduledUs() > endS * 1e3) {
                waiting.add(new Chart.Point(request.scheduledUs() / 1e6, row, sentS, note));
            }
            (request.completed() ? prefill : failed).add(new Chart.Point(sentS, row, firstS, note));
            (request.completed() ? decode : failed).add(new Chart.Point(firstS, row, request.endedUs() / 1e6, note));
        }
        int all = launch.requests(Phase.LOAD).size();
        return new Chart(
                "Timeline of one launch: " + side,
                "A bar for each "
                        + (all > row ? "of the first " + row + " of its " + all + " timed requests" : "timed request")
                        + ", in the last pair.",
                "seconds",
                "request",
                false,
                List.of(
                        new Chart.Series("waiting to be sent", Chart.Mark.SPANS, 0, waiting),
                        new Chart.Series("until the first token", Chart.Mark.SPANS, 2, prefill),
                        new Chart.Series("decode", Chart.Mark.SPANS, 1, decode),
                        new Chart.Series("failed", Chart.Mark.SPANS, 3, failed)),
                List.of());
    }
}
