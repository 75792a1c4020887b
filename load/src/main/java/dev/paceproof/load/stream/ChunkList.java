package dev.paceproof.load.stream;

import dev.paceproof.evidence.requests.Chunks;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.IntFunction;

/** The chunks of an answer as they arrive, with whatever the wire said of their tokens. */
final class ChunkList {
    private static final int MOST_AHEAD = 1024;
    private static final int NOT_LAST = -1;
    private static final int FEWEST_HELD = 4;
    private static final int FEWEST_IN_A_LUMP = 16;
    private static final long SHORTEST_HOLD_US = 40_000;
    private static final long SHORTEST_REAL_GAP_US = 100;
    /** Such a character often takes two tokens, where an ASCII one takes a quarter. */
    private static final int BULK_BEYOND_ASCII = 7;

    // One row of ints a chunk, so that an arrival touches one cache line besides its time.
    private static final int CHARS = 0;
    private static final int CHANNEL = 1;
    private static final int BY_USAGE = 2;
    private static final int BY_IDS = 3;
    private static final int ROW = 4;

    private long[] atUs;
    private int[] rows;
    private int size;

    ChunkList(int maxTokens) {
        atUs = new long[Math.clamp(maxTokens, 1, MOST_AHEAD)];
        rows = new int[atUs.length * ROW];
    }

    void add(long arrivalUs, int chars, char channel) {
        if (size == atUs.length) {
            atUs = Arrays.copyOf(atUs, 2 * size);
            rows = Arrays.copyOf(rows, 2 * size * ROW);
        }
        atUs[size] = arrivalUs;
        rows[size * ROW + CHARS] = chars;
        rows[size * ROW + CHANNEL] = channel;
        rows[size * ROW + BY_USAGE] = NOT_LAST;
        size++;
    }

    /** Marks the chunk that ends an event, and notes by how much usage rose and how many ids came. */
    void countLast(int byUsage, int byIds) {
        rows[(size - 1) * ROW + BY_USAGE] = byUsage;
        rows[(size - 1) * ROW + BY_IDS] = byIds;
    }

    int size() {
        return size;
    }

    long weightBytes() {
        return (long) atUs.length * (Long.BYTES + ROW * Integer.BYTES);
    }

    /**
     * Whether the chunks came in lumps, after waits in which a model would have written them. No model writes ten thousand tokens a
     * second for one answer, and speculation neither accepts so many at once nor does so before the first token.
     */
    boolean buffered() {
        if (size < FEWEST_HELD || atUs[0] < SHORTEST_HOLD_US) {
            return false;
        }
        int lumps = 1;
        int inFirstLump = size;
        long insideUs = 0;
        for (int i = 1; i < size; i++) {
            long gapUs = atUs[i] - atUs[i - 1];
            if (gapUs < SHORTEST_HOLD_US) {
                insideUs += gapUs;
            } else if (lumps++ == 1) {
                inFirstLump = i;
            }
        }
        return insideUs < (size - lumps) * SHORTEST_REAL_GAP_US
                && (lumps == 1 || Math.min(inFirstLump, size / (lumps - 1)) >= FEWEST_IN_A_LUMP);
    }

    /** Tokens that were not streamed go to the first chunk, since they were written before it. */
    Chunks toChunks(int outputTokens, boolean usageRuns, IntFunction<Chars> textOfChannel, Chunks.Oddities oddities) {
        int[] tokens = new int[size];
        int[] chars = new int[size];
        byte[] channels = new byte[size];
        boolean guessed = !usageRuns;
        long known = 0;
        for (int i = 0; i < size; i++) {
            chars[i] = rows[i * ROW + CHARS];
            channels[i] = (byte) rows[i * ROW + CHANNEL];
            if (rows[i * ROW + BY_USAGE] != NOT_LAST) {
                int byIds = rows[i * ROW + BY_IDS];
                tokens[i] = usageRuns ? rows[i * ROW + BY_USAGE] : byIds > 0 || chars[i] == 0 ? byIds : 1;
                guessed &= byIds == 0;
                known += tokens[i];
            }
        }
        if (known != outputTokens) {
            TokenShares.fit(tokens, bulk(textOfChannel), outputTokens - oddities.unstreamedTokens(), guessed);
            tokens[0] += oddities.unstreamedTokens();
        }
        return new Chunks(
                Arrays.copyOf(atUs, size),
                tokens,
                chars,
                new String(channels, StandardCharsets.ISO_8859_1),
                oddities.equals(Chunks.Oddities.NONE) ? null : oddities);
    }

    /** How much each event's text suggests in tokens, on a scale where an ASCII character is 1. */
    private int[] bulk(IntFunction<Chars> textOfChannel) {
        int[] bulk = new int[size];
        int[] positions = new int[Byte.MAX_VALUE];
        int carried = 0;
        for (int i = 0; i < size; i++) {
            int chars = rows[i * ROW + CHARS];
            int channel = rows[i * ROW + CHANNEL];
            int from = positions[channel];
            positions[channel] += chars;
            carried += chars + BULK_BEYOND_ASCII * textOfChannel.apply(channel).countBeyondAscii(from, from + chars);
            if (rows[i * ROW + BY_USAGE] != NOT_LAST) {
                bulk[i] = carried;
                carried = 0;
            }
        }
        return bulk;
    }
}
