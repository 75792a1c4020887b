package dev.paceproof.load.dataset.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Reads a UTF-8 file a byte at a time from any offset, and counts lines that end in LF, CRLF or CR. */
final class ByteCursor implements AutoCloseable {
    static final int END = -1;
    static final int MAX_ROW_BYTES = 16 << 20;

    private static final int FIRST_READ_BYTES = 1 << 12;

    private final FileChannel file;
    private final byte[] buffer = new byte[1 << 16];
    private long bufferOffset;
    private int position;
    private int limit;
    private int line = 1;

    ByteCursor(Path path) {
        try {
            file = FileChannel.open(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int peek() {
        return position < limit || fill() ? buffer[position] & 0xff : END;
    }

    int read() {
        int next = peek();
        if (next != END) {
            position++;
            if (next == '\n' || (next == '\r' && peek() != '\n')) {
                line++;
            }
        }
        return next;
    }

    private boolean fill() {
        // A jump is mostly for one row, so it reads little; a scan reads all that the buffer holds.
        int wanted = limit == 0 ? FIRST_READ_BYTES : buffer.length;
        bufferOffset += limit;
        position = 0;
        limit = readAt(bufferOffset, buffer, wanted);
        return limit > 0;
    }

    private int readAt(long offset, byte[] into, int length) {
        ByteBuffer target = ByteBuffer.wrap(into, 0, length);
        try {
            int read = 0;
            while (read >= 0 && target.hasRemaining()) {
                read = file.read(target, offset + target.position());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return target.position();
    }

    long offset() {
        return bufferOffset + position;
    }

    int line() {
        return line;
    }

    void seek(long offset, int lineThere) {
        line = lineThere;
        if (offset >= bufferOffset && offset < bufferOffset + limit) {
            position = (int) (offset - bufferOffset);
        } else {
            bufferOffset = offset;
            position = 0;
            limit = 0;
        }
    }

    /** The text from an earlier offset up to the cursor.  */
    String textSince(long start) {
        if (offset() - start > MAX_ROW_BYTES) {
            throw new BadRow(
                    "the row is larger than the limit of 16 MiB. Shorten it, or close its quotes and brackets.");
        }
        byte[] bytes = new byte[(int) (offset() - start)];
        if (start >= bufferOffset) {
            System.arraycopy(buffer, (int) (start - bufferOffset), bytes, 0, bytes.length);
        } else {
            readAt(start, bytes, bytes.length);
        }
        return new String(bytes, UTF_8);
    }

    /** Passes byte order marks, which also stand in the middle of files that were joined. */
    void skipByteOrderMarks() {
        while (peek() == 0xef) {
            long start = offset();
            int startLine = line;
            if (read() != 0xef || read() != 0xbb || read() != 0xbf) {
                seek(start, startLine);
                return;
            }
        }
    }

    void skipToLineEnd() {
        while (!endsLine(peek())) {
            position++;
        }
    }

    /** Passes blank space, byte order marks, the end-of-file mark of DOS and any of the given characters. */
    void skipBlanksAnd(String others) {
        skipByteOrderMarks();
        for (int next = peek(); next != END && (next <= ' ' || others.indexOf(next) >= 0); next = peek()) {
            read();
            skipByteOrderMarks();
        }
    }

    static boolean endsLine(int next) {
        return next == '\n' || next == '\r' || next == END;
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
