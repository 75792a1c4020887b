package dev.paceproof.fleet.temporal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where Temporal is, and how to be let in.
 *
 * @param tls null for plain text
 */
public record TemporalAddress(
        String target,
        String namespace,
        @Nullable Tls tls,
        @Nullable String apiKey) {
    /** PEM files. With no authority, the JDK's are trusted; a certificate and its key go together. */
    public record Tls(
            @Nullable Path authority,
            @Nullable Path certificate,
            @Nullable Path key) {
        private static final int MAX_BYTES = 1 << 20;

        SslContext context() {
            try {
                SslContextBuilder builder = GrpcSslContexts.forClient();
                if (authority != null) {
                    builder.trustManager(read(authority));
                }
                if (certificate != null && key != null) {
                    builder.keyManager(read(certificate), read(key));
                }
                return builder.build();
            } catch (IOException | IllegalArgumentException e) {
                throw new InputException(
                        "--temporal-ca and --temporal-cert must name PEM certificates, and --temporal-key an unencrypted PKCS #8 key, as `openssl pkey` writes it. "
                                + e.getMessage(),
                        e);
            }
        }

        private static InputStream read(Path file) {
            return new ByteArrayInputStream(TextFiles.read(file, MAX_BYTES).getBytes(UTF_8));
        }
    }

    /** The default would show the key. */
    @Override
    public String toString() {
        return "Temporal at " + target;
    }
}
