package dev.paceproof.load.dataset.table;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/**
 * Holds one column's large pages outside the heap, and frees each as soon as it is done with. pyarrow puts 1,024 values in a page,
 * which is 100 MB of long prompts, and a few such arrays grow the heap to gigabytes. A value that is used after its page was freed
 * throws; it never reads other memory.
 */
final class LargePages {
    private static final int LARGE_BYTES = 8 << 20;

    private final List<Arena> inUse = new ArrayList<>();
    private final List<Arena> passed = new ArrayList<>();

    static boolean takes(CompressionCodecName codec, int size) {
        return size >= LARGE_BYTES && (codec == CompressionCodecName.SNAPPY || codec == CompressionCodecName.ZSTD);
    }

    @SuppressWarnings("MustBeClosedChecker") // The page outlives this call, and freePassed closes its arena.
    ByteBuffer unpack(FileChannel file, long offset, int storedSize, CompressionCodecName codec, int size)
            throws IOException {
        Arena arena = Arena.ofShared();
        inUse.add(arena);
        ByteBuffer page = arena.allocate(size).asByteBuffer();
        try (Arena briefly = Arena.ofConfined()) {
            ByteBuffer stored = file.map(FileChannel.MapMode.READ_ONLY, offset, storedSize, briefly)
                    .asByteBuffer();
            // Snappy writes as much as the page says of itself, whatever room there is.
            boolean whole = codec == CompressionCodecName.ZSTD
                    ? Zstd.decompress(page, stored) == size
                    : Snappy.uncompressedLength(stored) == size && Snappy.uncompress(stored, page) == size;
            if (!whole) {
                throw new IOException("a page is not as long as its header says");
            }
        }
        return page.clear();
    }

    /** The decoder has gone beyond the pages so far, though the row that it is reading may still have values in them. */
    void pass() {
        passed.addAll(inUse);
        inUse.clear();
    }

    void freePassed() {
        passed.forEach(Arena::close);
        passed.clear();
    }
}
