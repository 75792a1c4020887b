package dev.paceproof.load.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A file of recorded requests, in the form that a dataset has. No header and no address is written, and a secret that its name or its
 * shape gives away is masked, as is any credential of the request's own headers. Any thread may use it.
 */
public final class Recording implements Closeable {
    private static final List<String> LENGTH_LIMITS =
            List.of("max_tokens", "max_completion_tokens", "max_output_tokens");

    /** They name the caller, and mean nothing to an engine. */
    private static final List<String> PERSONAL = List.of("user", "safety_identifier", "metadata");

    /** Their keys are a schema's or a tool's, where "password" names a parameter and holds no secret. */
    private static final Set<String> DESCRIPTIONS =
            Set.of("tools", "functions", "response_format", "text", "messages", "input");

    /**
     * @param credentials the values of its headers that are secret
     * @param outputTokens null where the answer did not say
     */
    record Exchange(
            ObjectNode body,
            List<String> credentials,
            long sentMs,
            long endedMs,
            @Nullable Integer outputTokens) {}

    private record Written(long sentMs, long offset, int length) {}

    private final Path file;
    private final RandomAccessFile out;
    private final Secrets secrets;
    private final RecordedSessions sessions = new RecordedSessions();
    private final List<Written> rows = new ArrayList<>();
    private long masked;
    private boolean closed;

    /** The file must be new. Only its owner may read it, since prompts are private. */
    public Recording(Path file, Map<String, String> environment) throws IOException {
        this.file = Files.createFile(
                file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        out = new RandomAccessFile(file.toFile(), "rw");
        secrets = Secrets.ofProcess(List.of(), environment);
    }

    synchronized void add(Exchange exchange) throws IOException {
        if (closed) {
            return;
        }
        ObjectNode given = exchange.body.remove(PERSONAL);
        ObjectNode body = Json.MAPPER.createObjectNode();
        given.properties()
                .forEach(field -> body.set(
                        field.getKey(),
                        scrubbed(
                                DESCRIPTIONS.contains(field.getKey())
                                        ? field.getValue()
                                        : Secrets.mask(Json.MAPPER
                                                        .createObjectNode()
                                                        .set(field.getKey(), field.getValue()))
                                                .path(field.getKey()),
                                exchange.credentials)));
        masked += body.equals(given) ? 0 : 1;
        RecordedSessions.Place place = sessions.place(
                body.has("messages") ? body.get("messages") : body.path("input"), exchange.sentMs, exchange.endedMs);
        ObjectNode row = Json.MAPPER
                .createObjectNode()
                .put("session_id", place.session())
                .put("timestamp_ms", exchange.sentMs)
                .put("delay_ms", place.delayMs());
        if (LENGTH_LIMITS.stream().noneMatch(body::hasNonNull)) {
            row.put("output_tokens", exchange.outputTokens);
        } else {
            // The request's own number is a limit, and must not be replayed as a length.
            row.put("ignore_eos", body.path("ignore_eos").asBoolean(false));
        }
        byte[] line = (row.removeNulls().set("body", body) + "\n").getBytes(UTF_8);
        rows.add(new Written(exchange.sentMs, out.getFilePointer(), line.length));
        out.write(line);
    }

    private JsonNode scrubbed(JsonNode value, List<String> credentials) {
        if (value.isString()) {
            // An image's data is no text, and masking a run of it would break it.
            return value.asString().startsWith("data:")
                    ? value
                    : Json.MAPPER.stringNode(secrets.scrub(credentials.stream()
                            .reduce(value.asString(), (text, secret) -> text.replace(secret, Secrets.MASK))));
        }
        if (value.isArray()) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(value.valueStream()
                            .map(item -> scrubbed(item, credentials))
                            .toList());
        }
        if (value.isObject()) {
            ObjectNode object = Json.MAPPER.createObjectNode();
            value.properties().forEach(member -> object.set(member.getKey(), scrubbed(member.getValue(), credentials)));
            return object;
        }
        return value;
    }

    public synchronized int requests() {
        return rows.size();
    }

    /** How many of them had something masked. */
    public synchronized long masked() {
        return masked;
    }

    /** Rows are written as their answers end, so that a kill loses none. Here they are put in the order in which they came. */
    @Override
    public synchronized void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        try (out) {
            Path sorted = Files.createTempFile(file.toAbsolutePath().getParent(), ".recording", ".part");
            try (OutputStream copy = new BufferedOutputStream(Files.newOutputStream(sorted))) {
                for (Written row : rows.stream()
                        .sorted(Comparator.comparingLong(Written::sentMs))
                        .toList()) {
                    byte[] line = new byte[row.length];
                    out.seek(row.offset);
                    out.readFully(line);
                    copy.write(line);
                }
            }
            Files.move(sorted, file, StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
