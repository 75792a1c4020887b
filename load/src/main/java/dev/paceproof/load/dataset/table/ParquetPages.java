package dev.paceproof.load.dataset.table;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.Zstd;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * Hands one column's pages to Apache's decoder, one at a time. That library's own file reader holds a whole row group in memory, and
 * pyarrow puts up to a million rows in one.
 */
final class ParquetPages implements PageReader {
    private static final int MAX_PAGE_BYTES = 1 << 30;

    private record Page(PageHeader header, long offset, long firstValue, int values, Encoding encoding) {}

    private final RandomAccessFile file;
    private final ColumnChunkMetaData chunk;
    private final Deque<Page> pages = new ArrayDeque<>();
    private @Nullable Page dictionary;
    private long values;
    private final LargePages large = new LargePages();
    private final boolean oneValueARow;

    /** Given rows, which must be sorted and of a column that has one value a row, it passes over the pages that hold none. */
    ParquetPages(RandomAccessFile file, ColumnChunkMetaData chunk, long @Nullable [] rows) throws IOException {
        this.file = file;
        this.chunk = chunk;
        oneValueARow = rows != null;
        long offset = chunk.getStartingPos();
        for (long seen = 0; seen < (rows == null ? chunk.getValueCount() : rows[rows.length - 1] + 1); ) {
            Page page = pageAt(offset, seen);
            offset = page.offset + page.header.compressed_page_size;
            seen += page.values;
            if (page.header.isSetDictionary_page_header()) {
                dictionary = page;
            } else if (page.values > 0 && (rows == null || firstFrom(rows, page.firstValue) < seen)) {
                pages.add(page);
                values += page.values;
            }
        }
    }

    /** Where a chosen row stands among the values that will be read. Ask before the first page is. */
    long positionOf(long row) {
        return pages.stream()
                .mapToLong(page -> Math.clamp(row - page.firstValue, 0, page.values))
                .sum();
    }

    private static long firstFrom(long[] rows, long from) {
        int found = Arrays.binarySearch(rows, from);
        return rows[found >= 0 ? found : -found - 1];
    }

    private Page pageAt(long offset, long firstValue) throws IOException {
        file.seek(offset);
        BufferedInputStream in = new BufferedInputStream(new FileInputStream(file.getFD()), 1024);
        BoundedInputStream counted =
                BoundedInputStream.builder().setInputStream(in).get();
        PageHeader header = Util.readPageHeader(counted);
        if (Math.min(header.compressed_page_size, header.uncompressed_page_size) < 0
                || Math.max(header.compressed_page_size, header.uncompressed_page_size) > MAX_PAGE_BYTES) {
            throw new IOException("a page is larger than the limit of 1 GiB");
        }
        long start = offset + counted.getCount();
        if (header.isSetData_page_header()) {
            return new Page(
                    header,
                    start,
                    firstValue,
                    header.data_page_header.num_values,
                    encoding(header.data_page_header.encoding));
        }
        return header.isSetData_page_header_v2()
                ? new Page(
                        header,
                        start,
                        firstValue,
                        header.data_page_header_v2.num_values,
                        encoding(header.data_page_header_v2.encoding))
                : new Page(header, start, firstValue, 0, Encoding.PLAIN);
    }

    private static Encoding encoding(Enum<?> inTheFile) {
        return Encoding.valueOf(inTheFile.name());
    }

    @Override
    public long getTotalValueCount() {
        return values;
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
        if (dictionary == null || pages.stream().noneMatch(page -> page.encoding.usesDictionary())) {
            return null;
        }
        return new DictionaryPage(
                body(dictionary, 0, true), dictionary.header.dictionary_page_header.num_values, Encoding.PLAIN);
    }

    @Override
    public @Nullable DataPage readPage() {
        Page page = pages.poll();
        if (page == null) {
            return null;
        }
        // A writer that has given up its dictionary does not go back to it.
        if (!page.encoding.usesDictionary()) {
            large.pass();
        }
        if (oneValueARow) {
            large.freePassed();
        }
        if (page.header.isSetData_page_header()) {
            DataPageHeader first = requireNonNull(page.header.data_page_header);
            return new DataPageV1(
                    body(page, 0, true),
                    page.values,
                    page.header.uncompressed_page_size,
                    null,
                    encoding(first.repetition_level_encoding),
                    encoding(first.definition_level_encoding),
                    page.encoding);
        }
        DataPageHeaderV2 second = requireNonNull(page.header.data_page_header_v2);
        int repetitionBytes = second.repetition_levels_byte_length;
        int definitionBytes = second.definition_levels_byte_length;
        return DataPageV2.uncompressed(
                second.num_rows,
                second.num_nulls,
                page.values,
                BytesInput.from(read(page.offset, repetitionBytes)),
                BytesInput.from(read(page.offset + repetitionBytes, definitionBytes)),
                page.encoding,
                body(page, repetitionBytes + definitionBytes, second.is_compressed),
                null);
    }

    /** No value that has been read so far is needed any more. */
    void endRow() {
        large.freePassed();
    }

    void close() {
        large.pass();
        large.freePassed();
    }

    private BytesInput body(Page page, int from, boolean compressed) {
        int storedSize = page.header.compressed_page_size - from;
        int size = page.header.uncompressed_page_size - from;
        try {
            if (compressed && LargePages.takes(chunk.getCodec(), size)) {
                return BytesInput.from(
                        large.unpack(file.getChannel(), page.offset + from, storedSize, chunk.getCodec(), size));
            }
            byte[] stored = read(page.offset + from, storedSize);
            return BytesInput.from(
                    !compressed || size == 0
                            ? stored
                            : switch (chunk.getCodec()) {
                                case UNCOMPRESSED -> stored;
                                case SNAPPY -> Snappy.uncompress(stored);
                                case ZSTD -> Zstd.decompress(stored, size);
                                case GZIP -> new GZIPInputStream(new ByteArrayInputStream(stored)).readNBytes(size);
                                case LZ4_RAW ->
                                    new BlockLZ4CompressorInputStream(new ByteArrayInputStream(stored))
                                            .readNBytes(size);
                                default ->
                                    throw new BadRow(
                                            "it is compressed with %s. Export it with Snappy, zstd, gzip or LZ4."
                                                    .formatted(chunk.getCodec()));
                            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] read(long offset, int length) {
        try {
            byte[] bytes = new byte[length];
            // In pieces, since the JDK copies each read through memory of its own.
            file.seek(offset);
            for (int done = 0; done < length; done += 1 << 20) {
                file.readFully(bytes, done, Math.min(1 << 20, length - done));
            }
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
