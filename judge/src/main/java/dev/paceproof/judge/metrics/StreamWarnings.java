package dev.paceproof.judge.metrics;

import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.text.Format;
import java.util.ArrayList;
import java.util.List;

/** Counts the answers whose streams do not show how they were written. */
public final class StreamWarnings {
    private long answers;
    private long buffered;
    private long withUnstreamed;
    private long unstreamedTokens;

    public void add(Chunks chunks) {
        Chunks.Oddities oddities = chunks.odditiesOrNone();
        answers++;
        buffered += oddities.buffered() ? 1 : 0;
        withUnstreamed += oddities.unstreamedTokens() > 0 ? 1 : 0;
        unstreamedTokens += oddities.unstreamedTokens();
    }

    public List<String> sentences() {
        List<String> warnings = new ArrayList<>();
        // One pause of the client's can make a few answers look so.
        if (4 * buffered > answers) {
            warnings.add(
                    "%d of %d streams were buffered on the way and came in lumps, so they have no time per token, and their first token is late. Turn off buffering in any proxy before the server."
                            .formatted(buffered, answers));
        }
        if (withUnstreamed > 0) {
            warnings.add(
                    "The server counted %s that it did not stream, in %d of %d answers. They count as output, the time to the first token includes them, and the time per token is that of the streamed ones."
                            .formatted(Format.counted(unstreamedTokens, "reasoning token"), withUnstreamed, answers));
        }
        return warnings;
    }
}
