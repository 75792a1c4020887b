package dev.paceproof.load.dataset.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.schema.MessageType;

/**
 * Reads chosen rows of a row group whose columns each have one plain value a row, from only the pages that hold them. The library's
 * own reader of chosen rows gives a wrong one where the last lies in a later page than the one before.
 */
final class FlatRows extends RecordReader<Group> {
    private final GroupRecordConverter rows;
    private final List<Column> columns = new ArrayList<>();
    private int taken;

    private static final class Column {
        private final ColumnReader reader;

        /** Of each chosen row, among the values of the pages that are read. */
        private final long[] positions;

        private long position;

        Column(ColumnReader reader, long[] positions) {
            this.reader = reader;
            this.positions = positions;
        }

        void write(int chosen) {
            for (; position < positions[chosen]; position++) {
                if (hasValue()) {
                    reader.skip();
                }
                reader.consume();
            }
            if (hasValue()) {
                reader.writeCurrentValueToConverter();
            }
        }

        private boolean hasValue() {
            return reader.getCurrentDefinitionLevel() == reader.getDescriptor().getMaxDefinitionLevel();
        }
    }

    /** The rows are sorted, and count from the group's first. The pages are each column's, for those rows. */
    FlatRows(MessageType schema, List<ParquetPages> pagesByColumn, long[] chosen) {
        rows = new GroupRecordConverter(schema);
        for (ColumnDescriptor column : schema.getColumns()) {
            ParquetPages pages = pagesByColumn.get(columns.size());
            long[] positions = Arrays.stream(chosen).map(pages::positionOf).toArray();
            columns.add(new Column(
                    new ColumnReaderImpl(
                            column,
                            pages,
                            rows.getRootConverter().getConverter(columns.size()).asPrimitiveConverter(),
                            null),
                    positions));
        }
    }

    @Override
    public Group read() {
        GroupConverter row = rows.getRootConverter();
        row.start();
        columns.forEach(column -> column.write(taken));
        row.end();
        taken++;
        return rows.getCurrentRecord();
    }
}
