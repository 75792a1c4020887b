package dev.paceproof.load.stream;

import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.ReasoningMarks;
import dev.paceproof.evidence.requests.RequestRecord.CountSource;
import dev.paceproof.evidence.requests.TokenChoice;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An answer so far: its text, when each piece came, and what the server said about tokens. */
public final class Transcript {
    private static final int SPARE_CHUNKS = 65_536;
    private static final int CHUNKS_PER_TOKEN = 8;
    private static final int SPARE_CHARS = 8 << 20;
    private static final int CHARS_PER_TOKEN = 256;
    private static final int MAX_REASON_CHARS = 64;
    private static final int MAX_REASONING_TOKENS = 4_000_000;
    private static final int USUAL_CHARS_PER_TOKEN = 4;

    /** How many tokens an answer had, and who says so. */
    public record Count(int tokens, CountSource source) {}

    private final int maxTokens;
    private final ChunkList chunks;
    private final Chars text = new Chars();
    private final Chars reasoning = new Chars();
    private final Chars toolCalls = new Chars();
    private final Ints ids = new Ints(0);
    private final List<TokenChoice> choices = new ArrayList<>();
    private @Nullable String finishReason;
    private int promptTokens = Event.ABSENT;
    private int completionTokens;
    private int cachedTokens = Event.ABSENT;
    private int reasoningTokens;
    private int totalTokens;
    private long lastEventUs;
    private long chars;
    private int textEvents;
    private int textEventsWithUsage;
    private int textEventsWithIds;

    Transcript(int maxTokens) {
        this.maxTokens = maxTokens;
        this.chunks = new ChunkList(maxTokens);
    }

    /** False once the answer is so far past the length asked for that keeping more would only fill memory. */
    boolean add(Event event, long atUs) {
        Chars answer = event.answer();
        Chars thought = event.thought();
        int callChars = event.toolName.length() + event.toolArguments.length();
        int added = answer.length() + thought.length() + callChars;
        int counted = Math.max(0, event.completionTokens - completionTokens);
        int withIds = event.ids.size();
        boolean finishing = event.finishReason != null && !event.finishReason.isEmpty();
        if (added > 0) {
            textEvents++;
            textEventsWithUsage += Math.min(1, counted);
            textEventsWithIds += Math.min(1, withIds);
            chars += added;
            // An event on several channels is one arrival, so its tokens go to its last chunk.
            append(reasoning, thought, Chunks.REASONING, atUs);
            append(text, answer, Chunks.CONTENT, atUs);
            if (callChars > 0) {
                toolCalls.append(event.toolName);
                toolCalls.append(event.toolArguments);
                chunks.add(atUs, callChars, Chunks.TOOL_CALL);
            }
            chunks.countLast(counted, withIds);
        } else if (withIds > 0
                || (counted > 0 && event.hasChoice && (usageRuns() || (textEvents == 0 && !finishing)))) {
            // A token with no text of its own: part of a character, or an end token.
            chunks.add(atUs, 0, Chunks.CONTENT);
            chunks.countLast(counted, withIds);
        }
        ids.addAll(event.ids);
        if (event.closingIds.size() > 0) {
            ids.clear();
            ids.addAll(event.closingIds);
        }
        if (!event.choices.isEmpty()) {
            choices.addAll(event.choices);
        }
        if (finishing && event.finishReason != null) {
            finishReason = event.finishReason.length() > MAX_REASON_CHARS ? "unknown" : event.finishReason;
        }
        // Some servers fill the usage of early chunks with zeros.
        promptTokens = event.promptTokens > 0 ? event.promptTokens : promptTokens;
        completionTokens = event.completionTokens > 0 ? event.completionTokens : completionTokens;
        cachedTokens = Math.max(cachedTokens, event.cachedTokens);
        reasoningTokens = Math.max(reasoningTokens, event.reasoningTokens);
        totalTokens = Math.max(totalTokens, event.totalTokens);
        lastEventUs = atUs;
        return Math.max(chunks.size(), Math.max(ids.size(), choices.size()))
                        <= SPARE_CHUNKS + (long) CHUNKS_PER_TOKEN * maxTokens
                && chars <= SPARE_CHARS + (long) CHARS_PER_TOKEN * maxTokens;
    }

    private void append(Chars channelText, Chars more, char channel, long atUs) {
        if (!more.isEmpty()) {
            channelText.append(more);
            chunks.add(atUs, more.length(), channel);
        }
    }

    /** Whether usage rose along with the text, as opposed to coming once, or being the same on every chunk. */
    private boolean usageRuns() {
        return 2 * textEventsWithUsage > textEvents;
    }

    boolean reachedFullLength() {
        return count().tokens() >= maxTokens;
    }

    /** The best count that the wire gave. */
    public Count count() {
        // Beyond what was asked for, a token must show as at least a byte of text or a chunk of its own.
        if (completionTokens > 0 && completionTokens <= maxTokens + 3 * chars + chunks.size() + 1) {
            // Some servers count reasoning beside the completion, which shows in the total.
            boolean beside = reasoningTokens > completionTokens
                    || totalTokens == promptTokens + completionTokens + reasoningTokens;
            return new Count(
                    completionTokens + (beside ? Math.min(reasoningTokens, MAX_REASONING_TOKENS) : 0),
                    CountSource.USAGE);
        }
        if (ids.size() > 0 && textEventsWithIds == textEvents) {
            return new Count(ids.size(), CountSource.TOKEN_IDS);
        }
        if (textEvents == 0 && promptTokens > 0 && completionTokens == 0) {
            return new Count(0, CountSource.USAGE);
        }
        return new Count(textEvents, CountSource.CHUNKS);
    }

    /** The chunks, with this many tokens shared out among them. */
    public Chunks chunks(int outputTokens) {
        if (chunks.size() == 0 && outputTokens > 0) {
            return new Chunks(new long[] {lastEventUs}, new int[] {outputTokens}, new int[1], "" + Chunks.CONTENT);
        }
        String visible = reasoning.isEmpty() && text.hasAny('<', '[', '◁') ? text() : "";
        int markedChars = visible.length() - ReasoningMarks.answer(visible).length();
        return chunks.toChunks(
                outputTokens,
                usageRuns() && completionTokens == outputTokens,
                this::textOf,
                new Chunks.Oddities(
                        chunks.buffered(),
                        unstreamedTokens(outputTokens, reasoning.length() + markedChars),
                        markedChars));
    }

    /** Reasoning that the usage counts and the stream does not show: all of it, or all but a summary. */
    private int unstreamedTokens(int outputTokens, int streamedChars) {
        return 2 * streamedChars >= reasoningTokens
                ? 0
                : Math.clamp(
                        reasoningTokens - streamedChars / USUAL_CHARS_PER_TOKEN,
                        0,
                        Math.max(0, outputTokens - textEvents));
    }

    private Chars textOf(int channel) {
        return channel == Chunks.CONTENT ? text : channel == Chunks.REASONING ? reasoning : toolCalls;
    }

    public int chunkCount() {
        return chunks.size();
    }

    public boolean hasText() {
        return textEvents > 0;
    }

    public String text() {
        return text.toString();
    }

    public String reasoning() {
        return reasoning.toString();
    }

    public String toolCalls() {
        return toolCalls.toString();
    }

    public @Nullable String finishReason() {
        return finishReason;
    }

    public @Nullable Integer inputTokens() {
        return promptTokens == Event.ABSENT ? null : promptTokens;
    }

    public @Nullable Integer cachedTokens() {
        return cachedTokens == Event.ABSENT ? null : cachedTokens;
    }

    public int @Nullable [] tokenIds() {
        return ids.size() == 0 ? null : ids.toArray();
    }

    public @Nullable List<TokenChoice> choices() {
        return choices.isEmpty() ? null : List.copyOf(choices);
    }

    /** Roughly what it holds in memory. */
    public long weightBytes() {
        return 2 * chars + chunks.weightBytes() + 1024L * choices.size();
    }
}
