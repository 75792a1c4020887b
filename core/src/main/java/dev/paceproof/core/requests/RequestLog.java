package dev.paceproof.core.requests;

import dev.paceproof.core.json.Json;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import tools.jackson.databind.MappingIterator;

/** A {@code .jsonl} file of requests. One thread at a time may append. */
public final class RequestLog implements Consumer<RequestRecord>, Closeable {
    private final OutputStream out;

    public RequestLog(Path file) throws IOException {
        out = new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW), 1 << 16);
    }

    @Override
    public void accept(RequestRecord request) {
        try {
            out.write(Json.MAPPER.writeValueAsBytes(request));
            out.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    /** Hands over each request in the order written, holding one in memory at a time. */
    public static void read(Path file, Consumer<RequestRecord> each) {
        try (MappingIterator<RequestRecord> lines =
                Json.MAPPER.readerFor(RequestRecord.class).readValues(file)) {
            lines.forEachRemaining(each);
        }
    }
}
