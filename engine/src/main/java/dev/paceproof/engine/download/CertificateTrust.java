package dev.paceproof.engine.download;

import dev.paceproof.evidence.input.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** Trusts the authorities in {@code SSL_CERT_FILE} where that is set, as OpenSSL does, and else the JDK's. */
final class CertificateTrust {
    private CertificateTrust() {}

    static SSLSocketFactory socketFactory(Map<String, String> environment) {
        String bundle = environment.getOrDefault("SSL_CERT_FILE", "");
        if (bundle.isBlank()) {
            return HttpsURLConnection.getDefaultSSLSocketFactory();
        }
        try (InputStream in = Files.newInputStream(Path.of(bundle))) {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate authority : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("authority-" + store.size(), authority);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException | GeneralSecurityException e) {
            throw new InputException(
                    "SSL_CERT_FILE names " + bundle
                            + ", which cannot be read as PEM certificates. Correct or unset it.",
                    e);
        }
    }
}
