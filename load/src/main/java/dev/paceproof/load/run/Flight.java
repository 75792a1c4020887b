package dev.paceproof.load.run;

import dev.paceproof.load.http.ResponseListener;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.stream.AnswerReader;

/** One request from its departure to its record. Times ending in Us count from the phase's start. */
final class Flight implements ResponseListener {
    private static final int OVERHEAD_BYTES = 2048;

    private final PlannedRequest planned;
    private final AnswerReader answer;
    private final long phaseStartNs;
    private final long scheduledUs;
    private final long readyUs;
    private final long heldUs;
    private final int requestBytes;
    private final Surplus surplus;
    private final long allowanceBytes;
    private final Meter meter;
    private int meteredTokens;
    private long surplusBytes;
    private long sentUs;

    /** @param heldUs how long it waited, once due, for the client to make it or to catch up on its records */
    Flight(
            Feed.Ready ready,
            boolean withChoices,
            Surplus surplus,
            Meter meter,
            long phaseStartNs,
            long scheduledUs,
            long readyUs,
            long heldUs) {
        this.planned = ready.planned();
        this.answer = new AnswerReader(planned.maxTokens(), withChoices);
        this.phaseStartNs = phaseStartNs;
        this.scheduledUs = scheduledUs;
        this.readyUs = readyUs;
        this.heldUs = heldUs;
        this.requestBytes = ready.bytes().length;
        this.surplus = surplus;
        this.meter = meter;
        this.allowanceBytes = Surplus.allowanceBytes(requestBytes, planned.maxTokens(), withChoices);
        // Stands if no connection can be had.
        this.sentUs = readyUs;
    }

    @Override
    public void onSent(long nowNs) {
        sentUs = (nowNs - phaseStartNs) / 1000;
        answer.onSent(nowNs);
    }

    @Override
    public void onStatus(int status) {
        answer.onStatus(status);
    }

    @Override
    public void onRedirect(String location) {
        answer.onRedirect(location);
    }

    @Override
    public void onBody(byte[] bytes, int from, int to, long nowNs) {
        answer.onBody(bytes, from, to, nowNs);
    }

    @Override
    public void afterRead() {
        meterUpTo(answer.transcript().chunkCount());
        long grownBytes = answer.weightBytes() - allowanceBytes - surplusBytes;
        if (grownBytes > 0) {
            surplusBytes += grownBytes;
            if (!surplus.add(grownBytes)) {
                answer.fail("the answers together ran far past their length limits");
            }
        }
    }

    void meterUpTo(int tokens) {
        meter.addTokens(tokens - meteredTokens);
        meteredTokens = tokens;
    }

    /** Once the answer is recorded its buffers go, and only its record may stay. */
    void releaseSurplus(boolean recordIsKept) {
        long keptBytes = recordIsKept ? Math.max(0, answer.transcript().weightBytes() - allowanceBytes) : 0;
        surplus.release(surplusBytes - keptBytes);
    }

    @Override
    public boolean satisfied() {
        return answer.satisfied();
    }

    PlannedRequest planned() {
        return planned;
    }

    AnswerReader answer() {
        return answer;
    }

    long scheduledUs() {
        return scheduledUs;
    }

    long readyUs() {
        return readyUs;
    }

    long sentUs() {
        return sentUs;
    }

    long endedUs() {
        return (answer.endedNs() - phaseStartNs) / 1000;
    }

    long heldUs() {
        return heldUs;
    }

    long weightBytes() {
        return OVERHEAD_BYTES + requestBytes + answer.weightBytes();
    }
}
