package dev.paceproof.report.rows;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.metrics.Metric;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What every export says of a request. */
public final class RequestColumns {
    public static final List<Column<RequestRecord>> ALL = List.of(
            new Column<>("index", RequestRecord::index),
            new Column<>("tier", RequestRecord::tier),
            new Column<>("scheduled_ms", request -> request.scheduledUs() / 1000.0),
            new Column<>("sent_ms", request -> request.sentUs() / 1000.0),
            ifCompleted("input_tokens", RequestRecord::inputTokens),
            ifCompleted("cached_tokens", RequestRecord::cachedTokens),
            ifCompleted("output_tokens", RequestRecord::outputTokens),
            ifCompleted(Metric.TTFT_MS.key(), Latencies::ttftMs),
            ifCompleted(Metric.FIRST_ANSWER_MS.key(), Latencies::firstAnswerMs),
            ifCompleted(Metric.TPOT_MS.key(), Latencies::tpotMs),
            ifCompleted(Metric.E2E_MS.key(), Latencies::e2eMs),
            ifCompleted(Metric.E2E_FROM_SCHEDULE_MS.key(), Latencies::e2eFromScheduleMs),
            ifCompleted(Metric.SEND_LAG_MS.key(), Latencies::sendLagMs),
            new Column<>("finish_reason", RequestRecord::finishReason),
            new Column<>("error", RequestRecord::error),
            new Column<>("text", RequestRecord::text));

    private RequestColumns() {}

    /** A failed request's times would pull a column's mean towards fast, so they are left empty. */
    private static Column<RequestRecord> ifCompleted(String name, Function<RequestRecord, @Nullable Object> value) {
        return new Column<>(name, request -> request.completed() ? value.apply(request) : null);
    }
}
