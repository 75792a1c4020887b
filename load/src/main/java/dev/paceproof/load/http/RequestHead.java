package dev.paceproof.load.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.input.InputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A request line and its headers, encoded once for any number of requests. */
public final class RequestHead {
    private static final Pattern NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern VALUE = Pattern.compile("[^\\x00-\\x08\\x0a-\\x1f\\x7f]*");
    private static final Pattern TARGET = Pattern.compile("[!-~]+");
    private static final Pattern SECRET_NAME = Pattern.compile("(?i)auth|key|token|secret|cookie|passw");
    private static final int SHORTEST_SECRET = 6;

    /** In a header's value, it stands for the request's number. */
    private static final String INDEX = "{index}";

    private final byte[] start;
    private final boolean numbered;
    private final String path;
    private final List<String> secrets = new ArrayList<>();

    RequestHead(String method, Address address, String path, List<SortedMap<String, String>> layers) {
        String target = address.target(path);
        this.path = target.split("\\?", 2)[0];
        if (!TARGET.matcher(target).matches()) {
            throw new InputException("The request path holds a space or a character outside ASCII; percent-encode it.");
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.put("Host", address.authority());
        headers.put("User-Agent", "paceproof");
        headers.put("Accept", "*/*");
        headers.put("Accept-Encoding", "identity");
        if (method.equals("POST")) {
            headers.put("Content-Type", "application/json");
        }
        if (address.basicCredentials() != null) {
            headers.put("Authorization", "Basic " + address.basicCredentials());
        }
        layers.forEach(headers::putAll);

        StringBuilder text = new StringBuilder(method + " " + target + " HTTP/1.1\r\n");
        headers.forEach((name, padded) -> {
            String value = padded.strip();
            check(name, value);
            text.append(name).append(": ").append(value).append("\r\n");
            noteSecret(name, value.substring(value.lastIndexOf(' ') + 1));
        });
        for (String parameter : target.split("[?&]", -1)) {
            int equals = parameter.indexOf('=');
            noteSecret(parameter.substring(0, Math.max(0, equals)), parameter.substring(equals + 1));
        }
        start = text.toString().getBytes(UTF_8);
        numbered = text.indexOf(INDEX) >= 0;
    }

    public static boolean mayHoldSecret(String headerName) {
        return SECRET_NAME.matcher(headerName).find();
    }

    public String path() {
        return path;
    }

    private void noteSecret(String name, String value) {
        if (mayHoldSecret(name) && value.length() >= SHORTEST_SECRET) {
            secrets.add(value);
        }
    }

    private static void check(String name, String value) {
        if (!NAME.matcher(name).matches()) {
            throw new InputException("A header's name may hold only letters, digits and marks such as - and _.");
        }
        if (!VALUE.matcher(value).matches()) {
            throw new InputException("The header " + name + " holds a line break or a control character; remove it.");
        }
        if (name.equalsIgnoreCase("Content-Length") || name.equalsIgnoreCase("Transfer-Encoding")) {
            throw new InputException("Paceproof frames its own requests; remove the header " + name + ".");
        }
    }

    byte[] withoutBody() {
        return join(0, "\r\n", new byte[0]);
    }

    /** The whole request, as it goes on the wire. */
    public byte[] with(byte[] body) {
        return with(body, 0);
    }

    public byte[] with(byte[] body, long index) {
        return join(index, "Content-Length: " + body.length + "\r\n\r\n", body);
    }

    private byte[] join(long index, String ending, byte[] body) {
        byte[] start = numbered
                ? new String(this.start, UTF_8)
                        .replace(INDEX, Long.toString(index))
                        .getBytes(UTF_8)
                : this.start;
        byte[] end = ending.getBytes(UTF_8);
        byte[] whole = Arrays.copyOf(start, start.length + end.length + body.length);
        System.arraycopy(end, 0, whole, start.length, end.length);
        System.arraycopy(body, 0, whole, start.length + end.length, body.length);
        return whole;
    }

    /** Masks this head's credentials, which servers like to quote when they refuse them. */
    public String redact(String text) {
        String masked = text;
        for (String secret : secrets) {
            masked = masked.replace(secret, "***");
        }
        return masked;
    }
}
