package dev.paceproof.load.dataset.table;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.input.InputException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file. Where no column holds lists or structs, a page says which rows it has, and only the pages of the rows asked for are read.
 * Otherwise a row is reached by decoding its row group from the start.
 */
final class ParquetTable implements Table {
    private static final long STRETCH_BYTES = 4 << 20;
    private static final int MOST_STRETCH_ROWS = 16_384;
    private static final long BATCH_BYTES = 8 << 20;
    private static final int MOST_BATCH_ROWS = 4096;

    /** Decoding this much takes about half a second. */
    private static final long SLOW_BEYOND_BYTES = 128 << 20;

    private final Path path;
    private final MessageType schema;
    private final boolean flat;

    /** By the number of their first row. */
    private final NavigableMap<Integer, BlockMetaData> groups = new TreeMap<>();

    private final int count;

    ParquetTable(Path path) throws IOException {
        this.path = path;
        ParquetMetadata footer = ParquetFooter.of(path);
        schema = footer.getFileMetaData().getSchema();
        flat = schema.getColumns().stream()
                .allMatch(column -> column.getPath().length == 1 && column.getMaxRepetitionLevel() == 0);
        long rows = 0;
        for (BlockMetaData group : footer.getBlocks()) {
            if (group.getRowCount() > 0) {
                groups.put((int) rows, group);
                rows += group.getRowCount();
            }
            if (rows > Integer.MAX_VALUE) {
                throw new BadRow("it has more rows than the limit of 2,147,483,647. Split it.");
            }
        }
        count = (int) rows;
    }

    @Override
    public String kind() {
        return "Parquet";
    }

    @Override
    public List<String> notes() {
        return List.of();
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public boolean thinned() {
        return false;
    }

    private static long rowBytes(BlockMetaData group) {
        return Math.max(1, group.getTotalByteSize() / group.getRowCount());
    }

    @Override
    public List<Stretch> stretches() {
        List<Stretch> stretches = new ArrayList<>();
        groups.forEach((first, group) -> {
            long rows = Math.clamp(STRETCH_BYTES / rowBytes(group), 1, MOST_STRETCH_ROWS);
            for (long from = 0; from < group.getRowCount(); from += rows) {
                stretches.add(new Stretch(
                        (int) (first + from),
                        (int) (first + Math.min(group.getRowCount(), from + rows)),
                        !flat && from * rowBytes(group) > SLOW_BEYOND_BYTES));
            }
        });
        return stretches;
    }

    @Override
    public Entries inOrder() {
        return new Cursor() {
            private int number;
            private @Nullable RecordReader<Group> reader;

            @Override
            @Nullable
            Entry read() throws IOException {
                if (number == count) {
                    return null;
                }
                if (reader == null || groups.containsKey(number)) {
                    reader = allRows(groupOf(number).getValue());
                }
                return entry(number++, read(reader));
            }
        };
    }

    @Override
    public Entries at(int[] numbers) {
        return new Cursor() {
            private final Map<Integer, Entry> batch = new HashMap<>();
            private int taken;

            @Override
            @Nullable
            Entry read() throws IOException {
                if (taken == numbers.length) {
                    return null;
                }
                if (!batch.containsKey(numbers[taken])) {
                    readBatch();
                }
                return batch.get(numbers[taken++]);
            }

            private void readBatch() throws IOException {
                batch.clear();
                NavigableSet<Integer> wanted = new TreeSet<>();
                long bytes = 0;
                for (int i = taken; i < numbers.length && bytes < BATCH_BYTES && wanted.size() < MOST_BATCH_ROWS; i++) {
                    wanted.add(numbers[i]);
                    bytes += rowBytes(groupOf(numbers[i]).getValue());
                }
                while (!wanted.isEmpty()) {
                    Map.Entry<Integer, BlockMetaData> group = groupOf(wanted.getFirst());
                    int first = group.getKey();
                    SortedSet<Integer> own =
                            wanted.headSet((int) (first + group.getValue().getRowCount()));
                    long[] chosen =
                            own.stream().mapToLong(number -> number - first).toArray();
                    RecordReader<Group> reader = flat
                            ? new FlatRows(schema, open(group.getValue(), chosen), chosen)
                            : allRows(group.getValue());
                    int next = first;
                    for (int number : own) {
                        for (; !flat && next < number; next++) {
                            read(reader);
                        }
                        batch.put(number, entry(number, read(reader)));
                        next++;
                    }
                    own.clear();
                }
                closePages();
            }
        };
    }

    private Map.Entry<Integer, BlockMetaData> groupOf(int number) {
        return requireNonNull(groups.floorEntry(number));
    }

    private Entry entry(int number, Group row) {
        return new Entry(
                ParquetValues.of(row),
                path,
                "row",
                number + 1L,
                rowBytes(groupOf(number).getValue()));
    }

    private RecordReader<Group> reader(BlockMetaData group, List<ParquetPages> pages) {
        Map<ColumnPath, PageReader> columns = new HashMap<>();
        for (ColumnChunkMetaData chunk : group.getColumns()) {
            columns.put(chunk.getPath(), pages.get(columns.size()));
        }
        PageReadStore store = new PageReadStore() {
            @Override
            public PageReader getPageReader(ColumnDescriptor column) {
                return requireNonNull(columns.get(ColumnPath.get(column.getPath())));
            }

            @Override
            public long getRowCount() {
                return group.getRowCount();
            }
        };
        return new ColumnIOFactory().getColumnIO(schema).getRecordReader(store, new GroupRecordConverter(schema));
    }

    /** Holds the file open, and names it in whatever the decoder throws at damage. */
    private abstract class Cursor implements Entries {
        private final RandomAccessFile file;
        private final List<ParquetPages> pages = new ArrayList<>();

        Cursor() {
            try {
                file = new RandomAccessFile(path.toFile(), "r");
            } catch (IOException e) {
                throw Tables.unreadable(path, e);
            }
        }

        abstract @Nullable Entry read() throws IOException;

        /** Ends the reading of the group before. */
        List<ParquetPages> open(BlockMetaData group, long @Nullable [] rows) throws IOException {
            closePages();
            for (ColumnChunkMetaData chunk : group.getColumns()) {
                pages.add(new ParquetPages(file, chunk, rows));
            }
            return pages;
        }

        RecordReader<Group> allRows(BlockMetaData group) throws IOException {
            return reader(group, open(group, null));
        }

        /** The row holds until the next is read. */
        Group read(RecordReader<Group> reader) {
            pages.forEach(ParquetPages::endRow);
            return reader.read();
        }

        void closePages() {
            pages.forEach(ParquetPages::close);
            pages.clear();
        }

        @Override
        public @Nullable Entry next() {
            try {
                return read();
            } catch (BadRow e) {
                throw new InputException(path + ": " + e.getMessage(), e);
            } catch (IOException | RuntimeException e) {
                throw Tables.unreadable(path, e);
            }
        }

        @Override
        public void close() {
            closePages();
            try {
                file.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
