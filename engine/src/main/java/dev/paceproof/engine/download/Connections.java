package dev.paceproof.engine.download;

import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Opens downloads as curl would, with the environment's proxies and certificates, which Java ignores by itself. It is
 * built on {@link HttpURLConnection} because that alone can time out a body that stalls.
 */
public final class Connections {
    private static final int TIMEOUT_MS = 60_000;
    private static final int REDIRECTS = 10;
    private static final Set<Integer> REDIRECT = Set.of(301, 302, 303, 307, 308);

    private final Map<String, String> environment;
    private @Nullable SSLSocketFactory sockets;

    private final String tokenOrigin;
    private final @Nullable String token;

    public Connections(Map<String, String> environment) {
        this(environment, "", null);
    }

    /** The token goes only to addresses that begin with the origin, which ends in a slash. */
    Connections(Map<String, String> environment, String tokenOrigin, @Nullable String token) {
        this.tokenOrigin = tokenOrigin;
        this.token = token;
        this.environment = environment;
        // By default Java withholds a proxy's password when it tunnels HTTPS.
        System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
    }

    /** Redirects are followed here, since each host may need another proxy. */
    public HttpURLConnection get(URI first, long fromByte) throws IOException {
        URI url = first;
        try {
            for (int hop = 0; hop <= REDIRECTS; hop++) {
                HttpURLConnection connection = open(url);
                if (fromByte > 0) {
                    connection.setRequestProperty("Range", "bytes=" + fromByte + "-");
                }
                boolean redirected = REDIRECT.contains(connection.getResponseCode());
                String location = connection.getHeaderField("Location");
                if (!redirected || location == null) {
                    return connection;
                }
                connection.disconnect();
                url = url.resolve(location);
            }
        } catch (IllegalArgumentException e) {
            throw new IOException("an address or a proxy setting is malformed", e);
        }
        throw new IOException("more than " + REDIRECTS + " redirects");
    }

    private HttpURLConnection open(URI url) throws IOException {
        if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("https?")) {
            throw new IOException("not an HTTP address");
        }
        Optional<URI> proxy = proxyFor(url);
        HttpURLConnection connection = (HttpURLConnection) url.toURL()
                .openConnection(proxy.map(address -> new Proxy(
                                Proxy.Type.HTTP,
                                InetSocketAddress.createUnresolved(
                                        address.getHost(), address.getPort() < 0 ? 80 : address.getPort())))
                        .orElse(Proxy.NO_PROXY));
        proxy.map(URI::getUserInfo).ifPresent(userInfo -> connection.setAuthenticator(proxyLogin(userInfo)));
        if (connection instanceof HttpsURLConnection secure) {
            if (sockets == null) {
                sockets = CertificateTrust.socketFactory(environment);
            }
            secure.setSSLSocketFactory(sockets);
        }
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(TIMEOUT_MS);
        connection.setReadTimeout(TIMEOUT_MS);
        connection.setRequestProperty("Accept", "*/*");
        if (token != null && url.toString().startsWith(tokenOrigin)) {
            connection.setRequestProperty("Authorization", "Bearer " + token);
        }
        return connection;
    }

    public Optional<URI> proxyFor(URI url) {
        String host = "." + url.getHost().toLowerCase(Locale.ROOT);
        boolean exempt = Arrays.stream(setting("no_proxy").orElse("").split("[,\\s]+", 0))
                .map(entry -> entry.toLowerCase(Locale.ROOT))
                .anyMatch(entry -> entry.equals("*") || host.endsWith("." + entry.replaceFirst("^\\*?\\.", "")));
        return setting(url.getScheme() + "_proxy")
                .or(() -> setting("all_proxy"))
                .filter(_ -> !exempt)
                .map(proxy -> URI.create(proxy.contains("://") ? proxy : "http://" + proxy));
    }

    /** The same, but never for loopback, which a proxy would take for its own. */
    public Optional<URI> proxyOffThisHost(URI url) {
        return url.getHost().matches("localhost|127\\..*|\\[::1]") ? Optional.empty() : proxyFor(url);
    }

    private Optional<String> setting(String name) {
        return Stream.of(name, name.toUpperCase(Locale.ROOT))
                .map(spelling -> environment.getOrDefault(spelling, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    private static Authenticator proxyLogin(String userInfo) {
        String[] parts = (userInfo.contains(":") ? userInfo : userInfo + ":").split(":", 2);
        return new Authenticator() {
            @Override
            protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                return getRequestorType() == RequestorType.PROXY
                        ? new PasswordAuthentication(parts[0], parts[1].toCharArray())
                        : null;
            }
        };
    }
}
