package dev.paceproof.spec.read;

import dev.paceproof.spec.input.Value;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Pattern;

/** Checks a server's address as a user gave it. */
public final class ServerUrls {
    private static final Pattern HOST_AND_PORT = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:]+]):\\d+(/\\S*)?");

    private ServerUrls() {}

    static boolean looksLikeOne(String text) {
        return text.strip().matches("(?s)[a-zA-Z]+://.*")
                || HOST_AND_PORT.matcher(text.strip()).matches();
    }

    /** A bare {@code host:port} means HTTP. The error does not repeat the text, which may hold a password. */
    public static URI parse(Value value) {
        String text = value.text().strip();
        try {
            URI url = new URI(
                    HOST_AND_PORT.matcher(text).matches()
                            ? "http://" + text
                            : Pattern.compile("(?i)^https?")
                                    .matcher(text)
                                    .replaceFirst(scheme -> scheme.group().toLowerCase(Locale.ROOT)));
            boolean http = "http".equals(url.getScheme()) || "https".equals(url.getScheme());
            if (http && url.getHost() != null && url.getPort() <= 65535) {
                return url;
            }
        } catch (URISyntaxException _) {
            // Reported below, like any other address that cannot be used.
        }
        throw value.error("must be an HTTP or HTTPS address, such as http://127.0.0.1:8000.");
    }
}
