package dev.paceproof.load.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import java.io.IOException;

/** Plays bytes to a reader at times that the test chooses, and gives the record that a run would keep. */
final class Playback {
    private final AnswerReader reader;
    private long nowMs;

    Playback() {
        this(200, 20);
    }

    Playback(int status, int maxTokens) {
        reader = new AnswerReader(maxTokens, true);
        reader.onSent(0);
        reader.onStatus(status);
    }

    Playback at(long ms, String text) {
        return at(ms, text.getBytes(UTF_8));
    }

    Playback at(long ms, byte[] bytes) {
        nowMs = ms;
        reader.onBody(bytes, 0, bytes.length, ms * 1_000_000);
        return this;
    }

    /** The same event every 20 ms. */
    Playback paced(long fromMs, int times, String event) {
        for (int i = 0; i < times; i++) {
            at(fromMs + 20L * i, event);
        }
        return this;
    }

    Playback then(String text) {
        return at(nowMs, text);
    }

    boolean satisfied() {
        return reader.satisfied();
    }

    RequestRecord end() {
        return end(nowMs, null);
    }

    RequestRecord end(long ms, IOException failure) {
        reader.finish(ms * 1_000_000, failure);
        Transcript answer = reader.transcript();
        Transcript.Count count = answer.count();
        return new RequestRecord(
                0,
                "",
                Prompt.of(""),
                20,
                0,
                0,
                0,
                reader.endedNs() / 1000,
                reader.error(),
                answer.finishReason(),
                answer.text(),
                answer.reasoning(),
                answer.toolCalls(),
                answer.inputTokens(),
                count.tokens(),
                answer.cachedTokens(),
                count.source(),
                answer.tokenIds(),
                answer.chunks(count.tokens()),
                answer.choices());
    }
}
