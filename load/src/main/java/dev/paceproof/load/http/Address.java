package dev.paceproof.load.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a server is.
 *
 * @param authority the host and port as written, for the {@code Host} header
 * @param prefix what comes before every path; empty, or starting with a slash
 * @param style how the API's paths follow the prefix
 * @param query empty, or starting with a question mark
 * @param basicCredentials the URL's user info, in Base64
 */
record Address(
        boolean secure,
        String host,
        int port,
        String authority,
        String prefix,
        Style style,
        String query,
        @Nullable String basicCredentials) {

    enum Style {
        /** After {@code /v1}. */
        VERSIONED,
        /** At once, as under {@code /v1beta/openai}. */
        BARE,
        /** The URL does not show which. They are tried after {@code /v1} first. */
        UNKNOWN
    }

    // URI.getHost() refuses names with an underscore, which container networks hand out.
    private static final Pattern AUTHORITY = Pattern.compile("(?:(.*)@)?((\\[[^\\]]+]|[^:@\\[\\]]+)(?::(\\d{1,5}))?)");
    private static final Pattern API_SUFFIX = Pattern.compile(
            "(?:(/v1)(?:/chat/completions|/completions|/models)?|(/chat/completions|/completions))?/*$");

    static Address of(URI given) {
        URI url = URI.create(given.toASCIIString());
        String scheme = requireNonNullElse(url.getScheme(), "").toLowerCase(Locale.ROOT);
        Matcher parts = AUTHORITY.matcher(requireNonNullElse(url.getRawAuthority(), ""));
        boolean secure = scheme.equals("https");
        if (!(secure || scheme.equals("http")) || !parts.matches()) {
            throw new InputException("The server's URL must look like http://HOST:PORT or https://HOST/PATH.");
        }
        int port = parts.group(4) != null ? Integer.parseInt(parts.group(4)) : secure ? 443 : 80;
        if (port < 1 || port > 65535) {
            throw new InputException("The server's URL has port " + port + "; give one from 1 to 65535.");
        }
        Matcher suffix = API_SUFFIX.matcher(url.getRawPath());
        String prefix = suffix.find() ? url.getRawPath().substring(0, suffix.start()) : "";
        return new Address(
                secure,
                parts.group(3).replaceAll("[\\[\\]]", ""),
                port,
                parts.group(2),
                prefix,
                suffix.group(2) != null
                        ? Style.BARE
                        : suffix.group(1) != null || prefix.isEmpty() ? Style.VERSIONED : Style.UNKNOWN,
                url.getRawQuery() == null ? "" : "?" + url.getRawQuery(),
                parts.group(1) == null ? null : basicCredentials(parts.group(1)));
    }

    private static String basicCredentials(String userInfo) {
        String pair = userInfo.contains(":") ? userInfo : userInfo + ":";
        return Base64.getEncoder()
                .encodeToString(
                        URLDecoder.decode(pair.replace("+", "%2B"), UTF_8).getBytes(UTF_8));
    }

    String target(String path) {
        String rooted = prefix + (path.startsWith("/") ? "" : "/") + path;
        return rooted + (path.contains("?") ? query.replaceFirst("\\?", "&") : query);
    }

    /** Leaves out the credentials and the query, which may hold a key. */
    @Override
    public String toString() {
        return (secure ? "https://" : "http://") + authority + prefix;
    }
}
