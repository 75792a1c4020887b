package dev.paceproof.load.dataset.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/** Reads a Parquet file's schema, and where its row groups lie. */
final class ParquetFooter {
    private static final int MAX_BYTES = 64 << 20;
    private static final int TRAILER_BYTES = 8;

    private ParquetFooter() {}

    static byte[] magic() {
        return "PAR1".getBytes(UTF_8);
    }

    static ParquetMetadata of(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            byte[] trailer = new byte[TRAILER_BYTES];
            file.seek(Math.max(0, file.length() - TRAILER_BYTES));
            file.readFully(trailer);
            int length = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
            if (!Arrays.equals(trailer, 4, TRAILER_BYTES, magic(), 0, 4)
                    || length < 0
                    || length > Math.min(MAX_BYTES, file.length() - TRAILER_BYTES)) {
                throw new BadRow(
                        "it is not a whole Parquet file, or is encrypted, or its footer is larger than the limit of 64 MiB. Download or export it again.");
            }
            byte[] footer = new byte[length];
            file.seek(file.length() - TRAILER_BYTES - length);
            file.readFully(footer);
            try {
                return new ParquetMetadataConverter()
                        .readParquetMetadata(new ByteArrayInputStream(footer), ParquetMetadataConverter.NO_FILTER);
            } catch (RuntimeException e) {
                throw new IOException(e);
            }
        }
    }
}
