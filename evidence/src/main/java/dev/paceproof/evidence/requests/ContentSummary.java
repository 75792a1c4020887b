package dev.paceproof.evidence.requests;

import dev.paceproof.evidence.json.Json;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/**
 * What is kept in memory of a request's content, at the same size however many tokens it has.
 *
 * @param output of the reasoning, the text and the tool calls as one text
 * @param outputChars that text's length in UTF-16 units
 * @param fields the outline of a row's own request fields; null where it has none
 */
public record ContentSummary(
        Digest prompt,
        Digest output,
        int outputChars,
        boolean hasTokenIds,
        @Nullable RowFields fields) {
    /** The first 128 bits of a SHA-256, so that no engine can write another text with the baseline's digest. */
    public record Digest(long high, long low) {}

    static ContentSummary of(RequestContent content) {
        Hasher prompt = new Hasher();
        for (Prompt.Message message : content.prompt().messages()) {
            prompt.addWithLength(message.role()).addWithLength(message.content());
            if (message.others() != null) {
                prompt.addWithLength(message.others().toString());
            }
        }
        RowFields fields = content.prompt().fields();
        if (fields != null) {
            prompt.add(Json.MAPPER.writeValueAsString(fields));
        }
        return new ContentSummary(
                prompt.digest(),
                new Hasher()
                        .add(content.reasoning())
                        .add(content.text())
                        .add(content.toolCalls())
                        .digest(),
                content.reasoning().length()
                        + content.text().length()
                        + content.toolCalls().length(),
                content.tokenIds() != null,
                fields == null ? null : fields.outline());
    }

    /** Hashes UTF-16 units, since UTF-8 would turn every lone surrogate into the same question mark. */
    private static final class Hasher {
        private static final int CHARS_AT_ONCE = 4096;

        private final MessageDigest sha256;

        Hasher() {
            try {
                sha256 = MessageDigest.getInstance("SHA-256");
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("Every JDK has SHA-256", e);
            }
        }

        Hasher addWithLength(String text) {
            return add(text.length() + ":").add(text);
        }

        Hasher add(String text) {
            char[] units = new char[Math.min(text.length(), CHARS_AT_ONCE)];
            ByteBuffer bytes = ByteBuffer.allocate(2 * units.length);
            for (int from = 0; from < text.length(); from += units.length) {
                int count = Math.min(units.length, text.length() - from);
                text.getChars(from, from + count, units, 0);
                bytes.asCharBuffer().put(units, 0, count);
                sha256.update(bytes.array(), 0, 2 * count);
            }
            return this;
        }

        Digest digest() {
            ByteBuffer hash = ByteBuffer.wrap(sha256.digest());
            return new Digest(hash.getLong(), hash.getLong());
        }
    }
}
