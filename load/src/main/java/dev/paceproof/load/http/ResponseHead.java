package dev.paceproof.load.http;

import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The status line and the headers that decide how a body is framed. Reused from one response to the next. */
final class ResponseHead {
    static final long NO_LENGTH = -1;

    int status;
    long length;
    boolean chunked;
    boolean keepAlive;

    /** Where a redirect points. */
    @Nullable
    String location;

    void clear() {
        status = 0;
        length = NO_LENGTH;
        chunked = false;
        location = null;
    }

    /** Takes a line that is not empty, without its ending. */
    void add(byte[] line, int size) throws ProtocolException {
        if (status == 0) {
            statusLine(line, size);
        } else if (startsWith(line, size, "content-length:")) {
            length(value(line, size, "content-length:"));
        } else if (startsWith(line, size, "transfer-encoding:")) {
            String coding = value(line, size, "transfer-encoding:");
            chunked = coding.equals("chunked");
            refuseUnless(chunked || coding.equals("identity"));
        } else if (startsWith(line, size, "content-encoding:")) {
            String coding = value(line, size, "content-encoding:");
            refuseUnless(!coding.matches(".*(gzip|deflate|br|zstd|compress).*"));
        } else if (status / 100 == 3 && startsWith(line, size, "location:")) {
            location = new String(line, 0, size, StandardCharsets.ISO_8859_1).split(":", 2)[1].trim();
        } else if (startsWith(line, size, "connection:")) {
            String options = value(line, size, "connection:");
            keepAlive = !options.contains("close") && (keepAlive || options.contains("keep-alive"));
        }
    }

    private void statusLine(byte[] line, int size) throws ProtocolException {
        boolean valid = size >= 12 && startsWith(line, size, "http/1.") && line[8] == ' ' && line[9] != '0';
        for (int i = 9; valid && i < 12; i++) {
            valid = line[i] >= '0' && line[i] <= '9';
            status = status * 10 + line[i] - '0';
        }
        if (!valid || (size > 12 && line[12] != ' ')) {
            throw new ProtocolException("the response is not HTTP/1.1");
        }
        keepAlive = line[7] != '0';
    }

    private void length(String digits) throws ProtocolException {
        long given;
        try {
            given = Long.parseLong(digits);
        } catch (NumberFormatException e) {
            given = -1;
        }
        if (given < 0 || (length != NO_LENGTH && length != given)) {
            throw new ProtocolException("the response has a bad Content-Length");
        }
        length = given;
    }

    private static void refuseUnless(boolean plain) throws ProtocolException {
        if (!plain) {
            throw new ProtocolException("the response is compressed, though the request asked for it plain");
        }
    }

    private static boolean startsWith(byte[] line, int size, String lowerCase) {
        if (size < lowerCase.length()) {
            return false;
        }
        for (int i = 0; i < lowerCase.length(); i++) {
            if ((line[i] | 0x20) != lowerCase.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static String value(byte[] line, int size, String name) {
        return new String(line, name.length(), size - name.length(), StandardCharsets.ISO_8859_1)
                .trim()
                .toLowerCase(Locale.ROOT);
    }
}
