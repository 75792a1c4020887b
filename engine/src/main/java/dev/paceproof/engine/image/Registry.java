package dev.paceproof.engine.image;

import com.google.cloud.tools.jib.api.Credential;
import com.google.cloud.tools.jib.api.DescriptorDigest;
import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.api.InvalidImageReferenceException;
import com.google.cloud.tools.jib.api.RegistryException;
import com.google.cloud.tools.jib.api.RegistryUnauthorizedException;
import com.google.cloud.tools.jib.blob.Blobs;
import com.google.cloud.tools.jib.event.EventHandlers;
import com.google.cloud.tools.jib.frontend.CredentialRetrieverFactory;
import com.google.cloud.tools.jib.http.FailoverHttpClient;
import com.google.cloud.tools.jib.image.json.OciManifestTemplate;
import com.google.cloud.tools.jib.json.JsonTemplateMapper;
import com.google.cloud.tools.jib.registry.RegistryClient;
import com.google.cloud.tools.jib.registry.credentials.CredentialRetrievalException;
import dev.paceproof.engine.download.Connections;
import dev.paceproof.evidence.json.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A repository in a registry. Plain HTTP is accepted on loopback alone, and logins are those of Docker's own file. */
final class Registry implements ImageSource {
    private interface Call<T> {
        T make() throws IOException, RegistryException;
    }

    private final FailoverHttpClient http;
    private final RegistryClient client;
    private final boolean hasLogin;
    private final Connections proxies;

    Registry(String repository, Map<String, String> environment) throws IOException {
        proxies = new Connections(environment);
        try {
            ImageReference name = ImageReference.parse(repository);
            boolean loopback = name.getRegistry().matches("(localhost|127\\.0\\.0\\.1)(:\\d+)?");
            Path logins = Path.of(
                    environment.getOrDefault("DOCKER_CONFIG", System.getProperty("user.home") + "/.docker"),
                    "config.json");
            Optional<Credential> login = CredentialRetrieverFactory.forImage(name, _ -> {})
                    .dockerConfig(logins)
                    .retrieve();
            hasLogin = login.isPresent();
            http = ScopedProxy.within(proxies, () -> new FailoverHttpClient(loopback, loopback, _ -> {}));
            client = RegistryClient.factory(EventHandlers.NONE, name.getRegistry(), name.getRepository(), http)
                    .setCredential(login.orElse(null))
                    .newRegistryClient();
        } catch (InvalidImageReferenceException | CredentialRetrievalException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public Manifest manifest(String digest) throws IOException {
        return Manifest.find(digest, each -> {
            var found = authorized(() -> client.pullManifest(each), false);
            if (!found.getDigest().getHash().equals(Manifest.hex(each))) {
                throw new IOException("the registry gave a manifest with another digest");
            }
            return Json.MAPPER.readTree(JsonTemplateMapper.toUtf8String(found.getManifest()));
        });
    }

    @Override
    public Path blob(String digest, Path scratch) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(scratch))) {
            DescriptorDigest blob = DescriptorDigest.fromHash(Manifest.hex(digest));
            authorized(() -> client.pullBlob(blob, _ -> {}, _ -> {}).writeTo(out), false);
            return scratch;
        } catch (DigestException e) {
            throw new IOException(e);
        }
    }

    void push(OciLayout layout, String digest, String tag) throws IOException {
        Manifest manifest = layout.manifest(digest);
        try {
            for (String each : Stream.concat(manifest.layers().stream(), Stream.of(manifest.config()))
                    .toList()) {
                DescriptorDigest blob = DescriptorDigest.fromDigest(each);
                if (authorized(() -> client.checkBlob(blob), true).isEmpty()) {
                    authorized(() -> client.pushBlob(blob, Blobs.from(layout.checked(each)), null, _ -> {}), true);
                }
            }
        } catch (DigestException e) {
            throw new IOException(e);
        }
        OciManifestTemplate template =
                JsonTemplateMapper.readJsonFromFile(layout.checked(digest), OciManifestTemplate.class);
        if (!authorized(() -> client.pushManifest(template, tag), true)
                .toString()
                .equals(digest)) {
            throw new IOException("the registry gave the image another digest");
        }
    }

    private <T> T authorized(Call<T> call, boolean toPush) throws IOException {
        return ScopedProxy.within(proxies, () -> loggedIn(call, toPush));
    }

    private <T> T loggedIn(Call<T> call, boolean toPush) throws IOException {
        try {
            try {
                return call.make();
            } catch (RegistryUnauthorizedException e) {
                if (!(toPush ? client.doPushBearerAuth() : client.doPullBearerAuth()) && hasLogin) {
                    client.configureBasicAuth();
                }
                return call.make();
            }
        } catch (RegistryUnauthorizedException e) {
            throw new IOException("the registry refused it. Check the name, and log in with `docker login`", e);
        } catch (RegistryException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        http.shutDown();
    }
}
