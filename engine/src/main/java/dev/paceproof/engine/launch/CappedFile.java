package dev.paceproof.engine.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file that keeps its head and its end. It is whole on disk after every write, so a killed run still has its log.
 * It grows to three parts' size; then the middle is cut out, leaving a part at each end.
 */
final class CappedFile implements Closeable {
    private static final byte[] CUT = "\n[paceproof: the middle of this log is left out]\n".getBytes(UTF_8);

    private final RandomAccessFile file;
    private final int partBytes;

    CappedFile(Path path, int partBytes) throws IOException {
        Files.createDirectories(path.toAbsolutePath().getParent());
        this.file = new RandomAccessFile(path.toFile(), "rw");
        this.partBytes = partBytes;
        file.setLength(0);
    }

    void append(byte[] bytes) throws IOException {
        file.write(bytes);
        long length = file.getFilePointer();
        if (length > 3L * partBytes) {
            byte[] end = new byte[partBytes];
            file.seek(length - partBytes);
            file.readFully(end);
            file.seek(partBytes);
            file.write(CUT);
            file.write(end);
            file.setLength(file.getFilePointer());
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
