package dev.paceproof.evidence.requests;

import dev.paceproof.evidence.json.Json;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import tools.jackson.databind.MappingIterator;

/**
 * A {@code .jsonl} file of requests, each line as {@link Json#MAPPER} would write it. One thread at a time may append.
 * Unless a write fails, the file grows by whole lines.
 */
public final class RequestLog implements Consumer<RequestRecord>, Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final OutputStream out;
    private final JsonBytes json = new JsonBytes();

    public RequestLog(Path file) throws IOException {
        // Not a channel, which an interrupt would close with lines still in the buffer.
        this(new FileOutputStream(Files.createFile(file).toFile()));
    }

    public RequestLog(OutputStream out) {
        this.out = out;
    }

    @Override
    public void accept(RequestRecord request) {
        question(request);
        times(request);
        answer(request);
        counts(request);
        chunks(request.chunks());
        if (request.choices() == null) {
            json.raw(",\"choices\":null}\n");
        } else {
            json.raw(",\"choices\":")
                    .raw(Json.MAPPER.writeValueAsBytes(request.choices()))
                    .raw("}\n");
        }
        if (json.size() >= BUFFER_BYTES) {
            try {
                json.drainTo(out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void question(RequestRecord request) {
        json.raw("{\"index\":").number(request.index());
        json.raw(",\"tier\":").string(request.tier());
        json.raw(",\"prompt\":").prompt(request.prompt());
        json.raw(",\"max_tokens\":").number(request.maxTokens());
    }

    private void times(RequestRecord request) {
        json.raw(",\"scheduled_us\":").number(request.scheduledUs());
        json.raw(",\"ready_us\":").number(request.readyUs());
        json.raw(",\"sent_us\":").number(request.sentUs());
        json.raw(",\"ended_us\":").number(request.endedUs());
    }

    private void answer(RequestRecord request) {
        json.raw(",\"error\":").string(request.error());
        json.raw(",\"finish_reason\":").string(request.finishReason());
        json.raw(",\"text\":").string(request.text());
        json.raw(",\"reasoning\":").string(request.reasoning());
        json.raw(",\"tool_calls\":").string(request.toolCalls());
    }

    private void counts(RequestRecord request) {
        json.raw(",\"input_tokens\":").numberOrNull(request.inputTokens());
        json.raw(",\"output_tokens\":").number(request.outputTokens());
        json.raw(",\"cached_tokens\":").numberOrNull(request.cachedTokens());
        json.raw(",\"count_source\":").string(Json.word(request.countSource()));
        json.raw(",\"token_ids\":").numbers(request.tokenIds());
    }

    private void chunks(Chunks chunks) {
        json.raw(",\"chunks\":{\"at_us\":").numbers(chunks.atUs());
        json.raw(",\"tokens\":").numbers(chunks.tokens());
        json.raw(",\"chars\":").numbers(chunks.chars());
        json.raw(",\"channels\":").string(chunks.channels());
        if (chunks.oddities() != null) {
            json.raw(",\"oddities\":").raw(Json.MAPPER.writeValueAsBytes(chunks.oddities()));
        }
        json.raw("}");
    }

    @Override
    public void close() throws IOException {
        try (out) {
            json.drainTo(out);
        }
    }

    /** Cuts a log back to its last whole line. */
    public static void dropHalfLine(Path file) throws IOException {
        try (RandomAccessFile log = new RandomAccessFile(file.toFile(), "rw")) {
            long length = log.length();
            for (; length > 0; length--) {
                log.seek(length - 1);
                if (log.read() == '\n') {
                    break;
                }
            }
            log.setLength(length);
        }
    }

    /** Hands over each request in the order written, holding one in memory at a time. */
    public static void read(Path file, Consumer<RequestRecord> each) {
        try (MappingIterator<RequestRecord> lines =
                Json.MAPPER.readerFor(RequestRecord.class).readValues(file)) {
            lines.forEachRemaining(each);
        }
    }
}
