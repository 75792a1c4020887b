package dev.paceproof.evidence.trial;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.ContentSummary;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestContent;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.TokenChoice;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.ObjectReader;

/**
 * Reads request logs so that a trial's memory does not grow with its tokens.
 *
 * <p>Each line is parsed whole, once, which finds any damage. What stays is the request's times and counts, a {@link
 * ContentSummary}, and where in the file each large value lies: about 400 bytes. A value is read again when a rule asks for
 * it, and the last few are kept. Its checksum must be the one of the first reading, so a judge sees one state of the
 * evidence or fails, as it would if it held everything.
 */
final class StoredRequests {
    /** Enough for the values of both answers that a rule or a scorer is working on. */
    private static final int VALUES_KEPT = 12;

    private enum Key {
        PROMPT(0, Json.MAPPER.readerFor(Prompt.class)),
        TEXT(3, Json.MAPPER.readerFor(String.class)),
        REASONING(6, Json.MAPPER.readerFor(String.class)),
        TOOL_CALLS(9, Json.MAPPER.readerFor(String.class)),
        TOKEN_IDS(12, Json.MAPPER.readerFor(int[].class)),
        CHUNKS(15, Json.MAPPER.readerFor(Chunks.class)),
        CHOICES(18, Json.MAPPER.readerForListOf(TokenChoice.class));

        /** Where its three numbers begin among a request's spans. */
        final int span;

        @SuppressWarnings("ImmutableEnumChecker") // A reader is immutable, and is not marked so.
        final ObjectReader reader;

        Key(int span, ObjectReader reader) {
            this.span = span;
            this.reader = reader;
        }
    }

    private static final Map<String, Key> KEYS =
            Stream.of(Key.values()).collect(Collectors.toMap(Json::word, key -> key));
    private static final ObjectReader LINE = Json.MAPPER.readerFor(RequestRecord.class);

    private record Place(Path file, long offset, int length, int checksum) {}

    private final SequencedMap<Place, Object> recent =
            new LinkedHashMap<>(2 * VALUES_KEPT, 0.75f, /* accessOrder= */ true);

    /** In the order of their indexes. */
    List<RequestRecord> read(Path file) {
        List<RequestRecord> requests = new ArrayList<>();
        // Not a channel, which an interrupt would close.
        try (InputStream in = new FileInputStream(file.toFile())) {
            byte[] buffer = new byte[1 << 16];
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            long offset = 0;
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                int from = 0;
                for (int i = 0; i < count; i++) {
                    if (buffer[i] == '\n') {
                        line.write(buffer, from, i + 1 - from);
                        add(file, offset, line.toByteArray(), requests);
                        offset += line.size();
                        line.reset();
                        from = i + 1;
                    }
                }
                line.write(buffer, from, count - from);
            }
            add(file, offset, line.toByteArray(), requests);
        } catch (IOException | JacksonException e) {
            throw new DamagedEvidenceException(file, e);
        }
        requests.sort(Comparator.comparingLong(RequestRecord::index));
        return requests;
    }

    private void add(Path file, long offset, byte[] line, List<RequestRecord> requests) throws IOException {
        // For each key: its value's start in the line, its length and its checksum. Null and "" have no length.
        int[] spans = new int[3 * KEYS.size()];
        try (JsonParser parser = Json.MAPPER.createParser(line)) {
            if (parser.nextToken() == null) {
                return;
            }
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                boolean absent = parser.nextToken() == JsonToken.VALUE_NULL;
                int start = (int) parser.currentTokenLocation().getByteOffset();
                parser.finishToken();
                parser.skipChildren();
                int length = (int) parser.currentLocation().getByteOffset() - start;
                Key key = KEYS.get(name);
                if (key != null) {
                    boolean empty = length == 2 && line[start] == '"';
                    spans[key.span] = start;
                    spans[key.span + 1] = absent || empty ? 0 : length;
                    spans[key.span + 2] = checksum(line, start, length);
                }
            }
        }
        RequestRecord whole = LINE.readValue(line);
        ContentSummary summary = summary(whole);
        requests.add(whole.keptIn(new Stored(file, offset, spans, summary)));
    }

    private static ContentSummary summary(RequestRecord whole) throws IOException {
        try {
            requireNonNull(whole.chunks());
            return whole.content().summary();
        } catch (NullPointerException e) {
            throw new IOException("a request lacks its prompt, its texts or its chunks", e);
        }
    }

    private static int checksum(byte[] bytes, int from, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, length);
        return (int) crc.getValue();
    }

    private synchronized Object value(Place place, Key key) {
        Object value = recent.get(place);
        if (value == null) {
            byte[] bytes = new byte[place.length];
            try (RandomAccessFile log = new RandomAccessFile(place.file.toFile(), "r")) {
                log.seek(place.offset);
                log.readFully(bytes);
                if (checksum(bytes, 0, bytes.length) != place.checksum) {
                    throw new IOException("it changed while it was being judged");
                }
                value = key.reader.readValue(bytes);
            } catch (IOException | JacksonException e) {
                throw new DamagedEvidenceException(place.file, e);
            }
            recent.put(place, value);
            if (recent.size() > VALUES_KEPT) {
                recent.pollFirstEntry();
            }
        }
        return value;
    }

    private final class Stored implements RequestContent {
        private final Path file;
        private final long lineOffset;
        private final int[] spans;
        private final ContentSummary summary;

        Stored(Path file, long lineOffset, int[] spans, ContentSummary summary) {
            this.file = file;
            this.lineOffset = lineOffset;
            this.spans = spans;
            this.summary = summary;
        }

        private @Nullable Object get(Key key) {
            int at = key.span;
            return spans[at + 1] == 0
                    ? null
                    : value(new Place(file, lineOffset + spans[at], spans[at + 1], spans[at + 2]), key);
        }

        private String string(Key key) {
            return (String) requireNonNullElse(get(key), "");
        }

        @Override
        public Prompt prompt() {
            return (Prompt) requireNonNull(get(Key.PROMPT));
        }

        @Override
        public String text() {
            return string(Key.TEXT);
        }

        @Override
        public String reasoning() {
            return string(Key.REASONING);
        }

        @Override
        public String toolCalls() {
            return string(Key.TOOL_CALLS);
        }

        @Override
        public int @Nullable [] tokenIds() {
            return (int[]) get(Key.TOKEN_IDS);
        }

        @Override
        public Chunks chunks() {
            return (Chunks) requireNonNull(get(Key.CHUNKS));
        }

        @Override
        @SuppressWarnings("unchecked")
        public @Nullable List<TokenChoice> choices() {
            return (List<TokenChoice>) get(Key.CHOICES);
        }

        @Override
        public ContentSummary summary() {
            return summary;
        }
    }
}
