package dev.paceproof.report.bench;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.result.bench.Figures;
import dev.paceproof.judge.result.bench.ServerView;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.report.page.Part;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server's own figures beside the client's. A row that the server does not publish is left out. */
final class ServerTable {
    private final List<List<String>> rows = new ArrayList<>();

    private ServerTable() {}

    static Part of(ServerView server, Figures client) {
        ServerTable table = new ServerTable();
        table.time("queue ms", server.queueMs(), null);
        table.time("prefill ms", server.prefillMs(), null);
        table.time("first token ms", server.ttftMs(), client.metric(Metric.TTFT_MS));
        table.time("decode ms", server.decodeMs(), null);
        table.time(
                "per output token ms",
                server.tpotMs() != null ? server.tpotMs() : server.decodeMsPerToken(),
                client.metric(Metric.TPOT_MS));
        table.time("end to end ms", server.e2eMs(), client.metric(Metric.E2E_MS));
        table.count("prompt tokens", server.promptTokens(), client.tokens().input());
        table.count("cached tokens", server.cachedTokens(), client.tokens().cached());
        table.count("output tokens", server.outputTokens(), client.tokens().output());
        table.time("tokens per step", server.tokensPerStep(), null);
        table.share("cache hits", server.cacheHitShare());
        table.share("drafts accepted", server.speculativeAcceptance());
        table.time("tokens per draft", server.tokensPerDraft(), null);
        table.count("preemptions", server.preemptions(), null);
        return new Part.Table(List.of("means and totals", "server", "client"), table.rows, true);
    }

    private void time(String label, @Nullable Double server, @Nullable Summary client) {
        if (server != null) {
            rows.add(List.of(label, Format.number(server), Cells.of(client, Summary::mean)));
        }
    }

    private void count(String label, @Nullable Double server, @Nullable Long client) {
        if (server != null) {
            rows.add(List.of(label, Format.count(Math.round(server)), Format.count(client)));
        }
    }

    private void share(String label, @Nullable Double server) {
        if (server != null) {
            rows.add(List.of(label, Format.percent(server), Format.ABSENT));
        }
    }
}
