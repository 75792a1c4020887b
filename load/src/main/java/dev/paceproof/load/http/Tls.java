package dev.paceproof.load.http;

import dev.paceproof.evidence.input.InputException;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.File;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Checks a server's certificate and host name, against a PEM file of authorities or else the JDK's own. */
final class Tls {
    static final Tls FROM_ENVIRONMENT = new Tls(System.getenv("SSL_CERT_FILE"));

    /** Takes any certificate, as the user has asked. */
    static final Tls UNCHECKED = new Tls(null, false);

    private final boolean checks;
    private final @Nullable String authoritiesFile;
    private @Nullable SslContext context;

    Tls(@Nullable String authoritiesFile) {
        this(authoritiesFile, true);
    }

    private Tls(@Nullable String authoritiesFile, boolean checks) {
        this.authoritiesFile = authoritiesFile;
        this.checks = checks;
    }

    synchronized SslContext load() {
        if (context == null) {
            SslContextBuilder builder =
                    SslContextBuilder.forClient().sslProvider(SslProvider.JDK).endpointIdentificationAlgorithm("HTTPS");
            try {
                if (!checks) {
                    builder.trustManager(InsecureTrustManagerFactory.INSTANCE).endpointIdentificationAlgorithm(null);
                } else if (authoritiesFile != null && !authoritiesFile.isBlank()) {
                    builder.trustManager(new File(authoritiesFile));
                }
                context = builder.build();
            } catch (SSLException | IllegalArgumentException e) {
                throw new InputException(
                        "SSL_CERT_FILE names " + authoritiesFile + ", which is not a readable file of PEM certificates;"
                                + " point it at one, or unset it.",
                        e);
            }
        }
        return context;
    }

    SslHandler handler(ByteBufAllocator allocator, Address address) {
        SslHandler handler = load().newHandler(allocator, address.host(), address.port());
        // The request's own deadline covers the handshake.
        handler.setHandshakeTimeoutMillis(0);
        return handler;
    }
}
