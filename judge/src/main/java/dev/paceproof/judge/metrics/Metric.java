package dev.paceproof.judge.metrics;

import dev.paceproof.evidence.json.Json;

/** The latency metrics. The lower-case name is the key in results. */
public enum Metric {
    /** From sending to the first chunk with content, reasoning or tool-call text. */
    TTFT_MS("first token (TTFT)"),
    /** From sending to the first visible answer text. */
    FIRST_ANSWER_MS("first answer"),
    /** From the first token to the last, over the tokens that came after the first chunk. */
    TPOT_MS("per output token (TPOT)"),
    /** Each gap between chunks, divided among the tokens of the chunk that ends it. */
    ITL_MS("inter-token (ITL)"),
    /** Gaps between chunks that carry tokens. */
    CHUNK_GAP_MS("chunk gap"),
    /** From sending to the end of the stream. */
    E2E_MS("end to end"),
    /** From the intended arrival to the end of the stream, so that waiting for a slot counts. */
    E2E_FROM_SCHEDULE_MS("end to end from schedule"),
    /** How late the client itself was. */
    SEND_LAG_MS("client's send lag");

    private final String label;

    Metric(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public String key() {
        return Json.word(this);
    }
}
