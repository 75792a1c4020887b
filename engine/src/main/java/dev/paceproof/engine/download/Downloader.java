package dev.paceproof.engine.download;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/**
 * Downloads a pinned file. Bytes gather in a {@code .part} file, from which a later attempt or a later run goes on, and
 * which takes the real name only once its hash is right.
 *
 * @param firstPause doubles with each attempt in a row that gets no further
 */
public record Downloader(Connections connections, SetupProgress progress, Duration firstPause) {
    private static final int FRUITLESS_ATTEMPTS = 5;
    /** The first wrong hash may be the fault of an old part; the second is the server's. */
    private static final int WRONG_HASHES = 2;

    private static final int RANGE_NOT_SATISFIABLE = 416;
    private static final int TOO_MANY_REQUESTS = 429;

    /** An answer that asking again would not change. */
    private static final class Refused extends IOException {
        Refused(String message) {
            super(message);
        }
    }

    /** For a file whose hash is not known. It is fetched in one try, and takes its name only once it has all its bytes. */
    public void fetchWhole(URI url, long mostBytes, Path target) throws IOException {
        HttpURLConnection answer = connections.get(url, 0);
        Path part = Files.createTempFile(target.getParent(), "download", ".part");
        try {
            if (answer.getResponseCode() != HttpURLConnection.HTTP_OK) {
                throw new IOException("HTTP " + answer.getResponseCode());
            }
            long bytes;
            try (FileChannel out = FileChannel.open(part, StandardOpenOption.WRITE)) {
                bytes = out.transferFrom(Channels.newChannel(answer.getInputStream()), 0, mostBytes);
            }
            if (bytes == mostBytes || bytes < answer.getContentLengthLong()) {
                throw new IOException("the answer was cut off after " + bytes + " bytes");
            }
            Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            answer.disconnect();
            Files.deleteIfExists(part);
        }
    }

    public void fetch(URI url, PinnedFile file, Path target) throws IOException, InterruptedException {
        Path part = target.resolveSibling(target.getFileName() + ".part");
        for (int attempt = 0; attempt < WRONG_HASHES; attempt++) {
            fill(url, file, part.toFile());
            if (file.matches(part)) {
                Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
                return;
            }
            Files.delete(part);
        }
        throw new IOException("its SHA-256 is not " + file.sha256());
    }

    private void fill(URI url, PinnedFile file, File part) throws IOException, InterruptedException {
        long furthest = part.length();
        int fruitless = 0;
        while (part.length() < file.sizeBytes()) {
            try {
                transfer(url, file, part);
            } catch (Refused e) {
                throw e;
            } catch (IOException e) {
                fruitless = part.length() > furthest ? 0 : fruitless + 1;
                furthest = Math.max(furthest, part.length());
                if (fruitless == FRUITLESS_ATTEMPTS) {
                    throw new IOException(e.getClass().getSimpleName() + ", " + e.getMessage(), e);
                }
                Thread.sleep(firstPause.multipliedBy((1L << fruitless) / 2));
            }
        }
    }

    private void transfer(URI url, PinnedFile file, File part) throws IOException, InterruptedException {
        HttpURLConnection answer = connections.get(url, part.length());
        try (RandomAccessFile out = new RandomAccessFile(part, "rw")) {
            long done = startOf(answer, out);
            out.seek(done);
            InputStream in = answer.getInputStream();
            byte[] buffer = new byte[256 << 10];
            // Reading stops at the pinned size, so an endless answer cannot fill the disk.
            while (done < file.sizeBytes()) {
                int count = in.read(buffer, 0, (int) Math.min(buffer.length, file.sizeBytes() - done));
                if (count < 0) {
                    throw new IOException("the answer ended after " + done + " of " + file.sizeBytes() + " bytes");
                }
                out.write(buffer, 0, count);
                done += count;
                progress.bytes(file.name(), done, file.sizeBytes());
                if (Thread.interrupted()) {
                    throw new InterruptedException("while downloading " + file.name());
                }
            }
        } finally {
            answer.disconnect();
        }
    }

    /** Where in the file the answer's body belongs. A server that ignores Range starts again from the top. */
    private static long startOf(HttpURLConnection answer, RandomAccessFile part) throws IOException {
        int status = answer.getResponseCode();
        if (status == HttpURLConnection.HTTP_OK) {
            return 0;
        }
        String range = requireNonNullElse(answer.getHeaderField("Content-Range"), "");
        if (status == HttpURLConnection.HTTP_PARTIAL && range.startsWith("bytes " + part.length() + "-")) {
            return part.length();
        }
        if (status == HttpURLConnection.HTTP_PARTIAL || status == RANGE_NOT_SATISFIABLE) {
            part.setLength(0);
            throw new IOException("the server did not send the range that was asked for");
        }
        boolean passing =
                status >= 500 || status == TOO_MANY_REQUESTS || status == HttpURLConnection.HTTP_CLIENT_TIMEOUT;
        throw passing ? new IOException("HTTP " + status) : new Refused("HTTP " + status);
    }
}
